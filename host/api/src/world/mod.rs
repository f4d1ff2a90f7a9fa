//! The world as gameplay sees it: a safe, typed view of the host's memory.

mod cache;
mod calls;
mod components;
mod files;
mod scratch;
mod values;
mod visit;

use std::cell::Cell;
use std::fmt::Display;
use std::slice;

use crate::abi::{Drawing, Exchange, Header, Host, Occupancy};
use crate::levels::Backdrop;
use crate::query::{Column, Part, Term};
use crate::store::{Store, header};
use crate::{
    Canvas, Component, Each, EachMut, Entities, Entity, Input, PoolFull, PrefabId, Query, Request,
    Rng, TextStyle, Voice,
};
pub use calls::Functions;
use visit::Loan;

/// All the game's state, for the length of one call.
///
/// Loop with [`each`](Self::each) or [`each_mut`](Self::each_mut) when the body needs only the
/// components, and with [`visit`](Self::visit) when it needs the world too:
///
/// ```
/// # use hotshot_api::{Component, Entity, World};
/// # #[derive(Clone, Copy, Component)] struct Health { hp: i32 }
/// # #[derive(Clone, Copy, Component)] struct Poison { damage: i32 }
/// fn poison(world: &mut World) {
///     for (health, poison) in world.each_mut::<(Health, Poison)>() {
///         health.hp -= poison.damage;
///     }
///     world.visit::<(Entity, Health)>(|world, (entity, health)| {
///         if health.hp <= 0 {
///             world.despawn(entity);
///             world.spawn("wreck").ok();
///         }
///     });
/// }
/// ```
pub struct World<'w> {
    block: *mut u8,
    store: Store<'w>,
    scratch_used: Cell<usize>,
    /// Set in the world that the body of a visit gets.
    loan: Option<&'w Loan<'w>>,
}

impl<'w> World<'w> {
    /// A view of a block. The host and test harnesses call this; gameplay never needs to.
    ///
    /// # Safety
    ///
    /// The block must be laid out as [`abi`](crate::abi) says, for the schema of this very
    /// binary, and nothing else may use it for `'w`.
    #[inline]
    pub unsafe fn new(block: *mut u8) -> Self {
        // SAFETY: the caller vouches for the block, and so for the world in it.
        let store = unsafe { Store::new(block.add((*block.cast::<Exchange>()).world as usize)) };
        Self { block, store, scratch_used: Cell::new(0), loan: None }
    }

    pub(crate) fn exchange(&self) -> &Exchange {
        // SAFETY: the block starts with it.
        unsafe { &*self.block.cast() }
    }

    pub(crate) fn host(&self) -> Host<'w> {
        // SAFETY: the call goes on for `'w`.
        unsafe { self.exchange().host() }
    }

    pub(crate) fn in_block<T>(&self, offset: u32) -> *mut T {
        self.block.wrapping_add(offset as usize).cast()
    }

    /// Ticks run before this one.
    pub fn tick(&self) -> u64 {
        header!(self.store, tick)
    }

    /// What the player is doing.
    pub fn input(&self) -> &'w Input {
        // SAFETY: the host wrote it before the call, and nothing writes to it during one.
        unsafe { &*self.in_block(self.exchange().input) }
    }

    /// The size of what the window shows, from the scene's file or else `assets/game.toml`.
    pub fn view(&self) -> glam::Vec2 {
        self.exchange().view
    }

    /// The room that a text takes, as [`Canvas::measure`] gives it.
    pub fn measure(&self, style: impl Into<TextStyle>, text: impl Display) -> glam::Vec2 {
        style.into().measure(self.host(), &text)
    }

    /// The generator for everything that matters to play.
    pub fn rng(&mut self) -> &mut Rng {
        // SAFETY: borrows this field alone, so an `Entities` may still read the rest of the header.
        unsafe { &mut (*self.store.at::<Header>(0)).rng }
    }

    /// Asks the host to do something after this tick.
    ///
    /// # Panics
    ///
    /// If a tick makes more than 4,096.
    #[track_caller]
    pub fn request(&mut self, request: Request) {
        let Exchange { requests, request_count, .. } = *self.exchange();
        let first: *mut Request = self.in_block(requests.offset);
        // SAFETY: that many were written earlier in this call, and `self` is borrowed exclusively.
        for earlier in unsafe { slice::from_raw_parts_mut(first, request_count as usize) } {
            match (earlier, request) {
                (Request::Sound { sound: old, .. }, Request::Sound { sound, .. })
                    if *old == sound =>
                {
                    return;
                }
                (Request::Voice(old), Request::Voice(new)) if old.is_same(&new) => {
                    return *old = if new.volume > old.volume { new } else { *old };
                }
                _ => {}
            }
        }
        assert!(request_count < requests.len, "a tick can make at most {} requests", requests.len);
        // SAFETY: there is room for one more, and `self` is borrowed exclusively.
        unsafe {
            first.add(request_count as usize).write(request);
            (*self.block.cast::<Exchange>()).request_count += 1;
        }
    }

    /// Has a sound play on through this tick. It starts with the first tick that asks, follows each
    /// tick's volume, pitch and pan, and stops with the first that does not ask. So it is right
    /// after a rewind, a load or a reload. Of several in a tick that are the same voice, the loudest counts.
    ///
    /// ```
    /// # use hotshot_api::{Voice, World};
    /// fn hum(world: &mut World, thrust: f32) {
    ///     world.keep_playing("wind");
    ///     if thrust > 0.0 {
    ///         world.keep_playing(Voice::new("engine").pitch(1.0 + thrust).fade(0.2));
    ///     }
    /// }
    /// ```
    #[track_caller]
    pub fn keep_playing(&mut self, voice: impl Into<Voice>) {
        self.request(Request::Voice(voice.into()));
    }

    /// A canvas for debugging. While you edit, what a tick draws here shows on top of the game.
    ///
    /// ```
    /// # use hotshot_api::glam::{Vec4, vec2};
    /// # fn system(world: &mut hotshot_api::World) {
    /// world.debug().circle(vec2(400.0, 300.0), 200.0, 1.0, Vec4::ONE);
    /// # }
    /// ```
    pub fn debug(&mut self) -> Canvas<'_> {
        // SAFETY: the canvas keeps `self` borrowed, so there is one at a time.
        unsafe { self.canvas(self.exchange().debug) }
    }

    /// # Safety
    ///
    /// No other canvas may use this drawing while this one lasts.
    unsafe fn canvas(&self, Drawing { list, quads }: Drawing) -> Canvas<'_> {
        // SAFETY: the host reserved both areas, and any bytes are valid in them.
        let (list, quads) = unsafe {
            let quads = slice::from_raw_parts_mut(self.in_block(quads.offset), quads.len as usize);
            (&mut *self.in_block(list), quads)
        };
        let mut canvas = Canvas::new(list, quads, self.exchange().blend);
        canvas.backdrop =
            Some(Backdrop { host: self.host(), changes: self.tile_changes(), tick: self.tick() });
        canvas
    }
}

/// Entities and their components.
impl<'w> World<'w> {
    /// Adds an entity with the prefab's components and values, in constant time. It is refused if the
    /// prefab is full, or if the pool of a [`Sparse`](crate::Sparse) component that it names is. A name
    /// that the scene does not have is refused too, with a warning.
    #[inline]
    #[track_caller]
    pub fn spawn(&mut self, prefab: impl Into<PrefabId>) -> Result<Entity, PoolFull> {
        let prefab = self.prefab_number(prefab.into()).ok_or(PoolFull)?;
        self.store.acquire(prefab)
    }

    /// The same, and lends its components to be filled in.
    ///
    /// ```
    /// # #[derive(Clone, Copy, hotshot_api::Component)] struct Health { hp: i32 }
    /// # fn system(world: &mut hotshot_api::World) {
    /// if let Ok(health) = world.spawn_as::<Health>("enemy") {
    ///     health.hp = 5;
    /// }
    /// # }
    /// ```
    ///
    /// # Panics
    ///
    /// If the prefab lacks one of the components.
    #[inline]
    #[track_caller]
    pub fn spawn_as<Q: Query>(
        &mut self,
        prefab: impl Into<PrefabId>,
    ) -> Result<Q::Mut<'_>, PoolFull> {
        let prefab = self.prefab_number(prefab.into()).ok_or(PoolFull)?;
        EachMut::<Q>::acquire_one(&mut self.store, prefab)
    }

    /// Adds `count` entities, or as many as there is room for, and loops over the new ones.
    ///
    /// # Panics
    ///
    /// As [`spawn_as`](Self::spawn_as) does.
    #[inline]
    #[track_caller]
    pub fn spawn_many<Q: Query>(
        &mut self,
        prefab: impl Into<PrefabId>,
        count: u32,
    ) -> EachMut<'_, Q> {
        let prefab = self.prefab_number(prefab.into());
        EachMut::acquire(&mut self.store, prefab, count)
    }

    /// Ends an entity's life at once, and frees its rows when the tick ends.
    ///
    /// | what goes by | until then | is |
    /// |---|---|---|
    /// | life | passes over it | `is_alive`, `entities`, `visit`, `insert` |
    /// | rows | finds it | `each`, `get`, `fetch` and all the rest, counts too |
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn despawn(&mut self, entity: Entity) {
        self.store.doom(entity);
    }

    /// Loops like [`each_mut`](Self::each_mut), and despawns those for which `is_over` returns true.
    ///
    /// ```
    /// # #[derive(Clone, Copy, hotshot_api::Component)] struct Health { hp: i32 }
    /// # fn system(world: &mut hotshot_api::World) {
    /// world.despawn_where::<Health>(|health| health.hp <= 0);
    /// # }
    /// ```
    #[inline]
    #[track_caller]
    pub fn despawn_where<Q: Query>(&mut self, is_over: impl FnMut(Q::Mut<'_>) -> bool) {
        self.each_mut::<Q>().doom_where(is_over);
    }

    /// Whether the entity exists and has not been despawned.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.store.is_live(entity)
    }

    /// Reads the components of each entity that matches the [`Query`].
    #[inline]
    pub fn each<Q: Query>(&self) -> Each<'_, Q> {
        Each::new(&self.store)
    }

    /// The same, to change them. In a hot loop, prefer `.for_each` to `for`: it vectorises.
    ///
    /// Naming a component twice would lend it twice, so this does not compile:
    ///
    /// ```compile_fail,E0080
    /// # #[derive(Clone, Copy, hotshot_api::Component)] struct Health { hp: i32 }
    /// let system: fn(&mut hotshot_api::World) = |world| _ = world.each_mut::<(Health, Health)>();
    /// # std::hint::black_box(system);
    /// ```
    #[inline]
    #[track_caller]
    pub fn each_mut<Q: Query>(&mut self) -> EachMut<'_, Q> {
        self.check_loans(None, Q::TERMS);
        EachMut::new(&mut self.store)
    }

    /// The living entities that match. The world stays free, so the loop may spawn, despawn, insert
    /// and remove; it may or may not reach what it spawns or inserts.
    pub fn entities<Q: Query>(&self) -> Entities<'w> {
        Entities::new(&self.store, Q::TERMS)
    }
}

/// Prefabs.
impl<'w> World<'w> {
    /// The prefab that an entity was spawned from.
    pub fn prefab_of(&self, entity: Entity) -> Option<PrefabId> {
        Some(self.store.prefabs()[usize::from(self.store.slot(entity)?.prefab)].id)
    }

    /// How full a prefab's pool is. A name that the scene does not have gets a warning, and zeros.
    #[track_caller]
    pub fn occupancy(&self, prefab: impl Into<PrefabId>) -> Occupancy {
        let prefab = self.prefab_number(prefab.into());
        prefab.map(|prefab| self.store.prefabs()[prefab].occupancy).unwrap_or_default()
    }

    /// The value that a prefab's entities start with, if the scene has the prefab and it has `T`.
    pub fn template<T: Component>(&self, prefab: impl Into<PrefabId>) -> Option<&'w T> {
        self.template_of(self.store.prefab_number(prefab.into())?)
    }

    /// Each prefab that has a `T`, with the value that its entities start with.
    pub fn prefabs<T: Component>(&self) -> impl Iterator<Item = (PrefabId, &'w T)> {
        let prefabs = self.store.prefabs().iter().enumerate();
        prefabs.filter_map(|(number, prefab)| Some((prefab.id, self.template_of(number)?)))
    }

    fn template_of<T: Component>(&self, prefab: usize) -> Option<&'w T> {
        // SAFETY: a template of `T`'s pool, to which nothing writes during a call.
        Some(unsafe { &*self.store.at(self.template_offset(prefab, &T::TERM)?) })
    }

    /// The template follows the prefab's rows.
    #[cfg_attr(not(debug_assertions), inline)]
    fn template_offset(&self, prefab: usize, term: &Term) -> Option<u32> {
        let run = self.store.run(prefab, self.store.pool_number(term.key))?;
        let capacity = self.store.prefabs()[prefab].occupancy.capacity;
        Some(run + if term.column == Column::Sparse { 0 } else { capacity * term.size as u32 })
    }

    #[cfg_attr(not(debug_assertions), inline)]
    #[track_caller]
    fn prefab_number(&self, id: PrefabId) -> Option<usize> {
        let number = self.store.prefab_number(id);
        if number.is_none() {
            self.miss_prefab(id);
        }
        number
    }

    #[cold]
    #[track_caller]
    fn miss_prefab(&self, id: PrefabId) {
        let mut known = self.store.prefabs().iter().map(|prefab| prefab.id.as_str());
        self.host().miss("prefab", id.as_str(), &mut known);
    }
}
