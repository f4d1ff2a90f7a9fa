//! Values on the heap that can be made again from the world.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::World;

thread_local! {
    /// The [`era`](crate::abi::Exchange::era) that the values are of.
    static ERA: Cell<u64> = const { Cell::new(0) };
    static VALUES: RefCell<Vec<Rc<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// The cache.
impl World<'_> {
    /// The one `T` that is kept from call to call, which `build` makes if there is none. It is dropped
    /// whenever the world jumps (a new scene, a rewind, a load, a fault) or code or a file changes.
    /// So it must depend on nothing but the world and the files, and play must not depend on when it
    /// was made. State that cannot be made again belongs in a [`Packed`](crate::Packed).
    ///
    /// ```
    /// # use hotshot_api::{World, glam::IVec2};
    /// struct Walkable(std::collections::HashSet<IVec2>);
    ///
    /// fn can_enter(world: &World, cell: IVec2) -> bool {
    ///     let walkable = world.cache(|| {
    ///         let floor = world.map("cave").layer("floor");
    ///         Walkable(floor.cells().filter(|it| world.tile(floor, *it).is_some()).collect())
    ///     });
    ///     walkable.0.contains(&cell)
    /// }
    /// ```
    pub fn cache<T: 'static>(&self, build: impl FnOnce() -> T) -> Rc<T> {
        if let Some(Ok(kept)) = self.cached(<dyn Any>::is::<T>).map(Rc::downcast) {
            return kept;
        }
        let made = Rc::new(build());
        self.keep(Some(made.clone()), <dyn Any>::is::<T>);
        made
    }

    /// Drops the cached `T`. Call it after changing what that was made from.
    pub fn drop_cache<T: 'static>(&self) {
        self.keep(None, <dyn Any>::is::<T>);
    }

    fn cached(&self, is_it: fn(&dyn Any) -> bool) -> Option<Rc<dyn Any>> {
        if ERA.replace(self.exchange().era) != self.exchange().era {
            drop(VALUES.take());
        }
        VALUES.with_borrow(|values| values.iter().find(|it| is_it(it.as_ref())).cloned())
    }

    fn keep(&self, new: Option<Rc<dyn Any>>, is_old: fn(&dyn Any) -> bool) {
        // Held until the list is free again, since its `drop` is gameplay's code.
        let _old = self.cached(is_old);
        VALUES.with_borrow_mut(|values| {
            values.retain(|it| !is_old(it.as_ref()));
            values.extend(new);
        });
    }
}
