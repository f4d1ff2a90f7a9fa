//! A game of nothing but what could make a preview differ from its build. `traps.rs` edits it.

#![allow(dead_code, non_upper_case_globals, unused_imports, unused_macros, unused_variables)]

use hotshot_api::{Canvas, Resource, World};

// A line that may move.

macro_rules! twice {
    ($value:expr) => {
        $value * 2
    };
}

mod other;

#[derive(Clone, Copy, Resource)]
struct Results {
    values: [u32; 17],
    #[default(consts::first())]
    first: u32,
}

fn start(_: &mut World) {}

fn update(world: &mut World) {
    let values = [
        statics::value(),
        conditions::value(),
        macros::value(),
        shadows::value(),
        methods::value(),
        derefs::value(),
        globs::value(),
        imports::value(),
        patterns::value(),
        pointers::value(),
        consts::value(),
        generics::value(),
        traits::value(),
        callers::value(),
        types::value(),
        other::value(),
        include_str!("included.txt").len() as u32,
    ];
    for (result, value) in world.resource_mut::<Results>().values.iter_mut().zip(values) {
        *result = result.wrapping_mul(31).wrapping_add(value);
    }
}

fn draw(_: &World, _: &mut Canvas) {}

hotshot_api::export!(start, update, draw);

mod statics {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    static SHARED: AtomicU32 = AtomicU32::new(100);

    fn inner() -> u32 {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        CALLS.fetch_add(1, Relaxed)
    }

    fn shared() -> u32 {
        SHARED.fetch_add(1, Relaxed)
    }

    pub fn value() -> u32 {
        shared() + SHARED.fetch_add(10, Relaxed) + inner() + local::next()
    }

    mod local {
        thread_local!(static LOCAL: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });

        pub fn next() -> u32 {
            LOCAL.replace(LOCAL.get() + 1)
        }
    }
}

mod conditions {
    #[cfg(debug_assertions)]
    fn chosen() -> u32 {
        2001
    }

    #[cfg(not(debug_assertions))]
    fn chosen() -> u32 {
        2002
    }

    pub fn value() -> u32 {
        #[cfg(test)]
        return 0;
        chosen() + if cfg!(debug_assertions) { 2003 } else { 0 }
    }
}

mod macros {
    const CAPTURED: u32 = 3000;

    fn by_macro() -> u32 {
        twice!(3001)
    }

    pub fn value() -> u32 {
        by_macro() + format!("{CAPTURED}{:0DIGITS$}", 1).len() as u32 + by_the_later()
    }

    const DIGITS: usize = 6;

    macro_rules! namesake(() => { 3002 });
    macro_rules! namesake(() => { 3003 });

    fn by_the_later() -> u32 {
        namesake!()
    }
}

mod shadows {
    fn amount() -> u32 {
        4000
    }

    fn hidden(amount: u32) -> u32 {
        fn amount() -> u32 {
            4001
        }
        amount()
    }

    pub fn value() -> u32 {
        let mut total = amount() + hidden(1);
        let amount = || 4002;
        drop(&mut total);
        total + amount()
    }
}

mod methods {
    pub trait Weigh {
        fn weight(&self) -> u32 {
            5000
        }
    }

    mod inside {
        pub struct Crate<'a>(pub &'a u32);

        impl super::Weigh for Crate<'_> {}

        impl<'a> Crate<'a> {
            pub const TARE: u32 = 5001;

            fn weight(&self) -> u32 {
                5002
            }

            pub fn gross(mut self) -> u32 {
                self.0 = &5003;
                self.weight() + Self::TARE + self.0
            }
        }
    }

    pub fn value() -> u32 {
        inside::Crate(&0).weight() * 5004 + inside::Crate(&0).gross()
    }
}

mod derefs {
    pub struct Target {
        pub size: u32,
    }

    mod inside {
        pub struct Wrapper {
            size: u32,
            target: super::Target,
        }

        impl std::ops::Deref for Wrapper {
            type Target = super::Target;

            fn deref(&self) -> &Self::Target {
                &self.target
            }
        }

        pub fn make() -> Wrapper {
            Wrapper { size: 6000, target: super::Target { size: 6001 } }
        }

        pub fn own(wrapper: &Wrapper) -> u32 {
            wrapper.size * 6002
        }
    }

    pub fn value() -> u32 {
        inside::make().size + inside::own(&inside::make())
    }
}

mod globs {
    mod inside {
        const captive: u32 = 7000;

        pub fn open() -> u32 {
            captive
        }
    }

    use inside::*;

    fn unedited(number: u32) -> u32 {
        match number {
            0 => 0,
            captive => captive,
        }
    }

    pub fn value() -> u32 {
        let captive = 7001;
        open() + captive + unedited(5)
    }
}

mod imports {
    mod near {
        pub fn pick() -> u32 {
            8000
        }

        pub trait Near {
            fn reach(&self) -> u32 {
                8001
            }
        }

        impl Near for u8 {}
    }

    mod far {
        pub fn pick() -> u32 {
            8002
        }

        pub trait Far: Sized {
            fn reach(self) -> u32 {
                8003
            }
        }

        impl Far for u8 {}
    }

    use near::Near;
    use near::pick;

    pub fn value() -> u32 {
        pick() + 0_u8.reach()
    }
}

mod patterns {
    fn pair((left, _): (u32, u32), [right, ..]: [u32; 2]) -> u32 {
        left + right * 9000
    }

    fn plain(count: u32) -> u32 {
        count + 9001
    }

    pub fn value() -> u32 {
        pair((1, 2), [3, 4]) + plain(5)
    }
}

mod pointers {
    static TABLE: [fn(u32) -> u32; 2] = [recurse, |number| number + 1000];

    fn recurse(depth: u32) -> u32 {
        if depth == 0 { 1001 } else { TABLE[0](depth - 1) + recurse(depth - 1) }
    }

    pub fn value() -> u32 {
        TABLE.iter().map(|function| function(3)).sum()
    }
}

mod consts {
    pub const SPEED: u32 = 1100;
    const FASTER: u32 = double(SPEED);
    const LENGTH: usize = 3;

    const fn double(number: u32) -> u32 {
        number * 2
    }

    fn row() -> [u32; LENGTH] {
        [1101; LENGTH]
    }

    pub fn first() -> u32 {
        1102
    }

    pub fn value() -> u32 {
        FASTER + row().iter().sum::<u32>()
    }
}

mod generics {
    pub struct Bag(u32);

    impl Bag {
        pub fn with(&self, change: impl Fn(u32) -> u32) -> u32 {
            change(self.0) + 1200
        }
    }

    fn widen<T: Into<u32>>(number: T) -> u32 {
        number.into() + 1201
    }

    fn some() -> impl Iterator<Item = u32> {
        [1202].into_iter()
    }

    pub fn value() -> u32 {
        widen(1_u8) + some().sum::<u32>() + Bag(1).with(|number| number)
    }
}

mod traits {
    struct Coins(u32);

    impl std::ops::Add for Coins {
        type Output = u32;

        fn add(self, other: Self) -> Self::Output {
            self.0.add(other.0) + 1300
        }
    }

    pub fn value() -> u32 {
        Coins(1) + Coins(2)
    }
}

mod callers {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    const UNSAID: u32 = 3100;

    mod far {
        macro_rules! by_path(() => { 3102 });
        pub(super) use by_path;
    }

    mod made {
        macro_rules! items(($($it:item)*) => { $($it)* });
        items!(pub struct Made(pub u32););
    }

    macro_rules! unsaid(($ship:expr) => { UNSAID + $ship.private() });

    struct Ship;

    impl Ship {
        fn private(&self) -> u32 {
            3101
        }

        fn count(&self) -> u32 {
            static COUNT: AtomicU32 = AtomicU32::new(0);
            COUNT.fetch_add(1, Relaxed)
        }
    }

    fn counted() -> u32 {
        Ship.count() * 3104
    }

    fn made() -> u32 {
        size_of_val(&made::Made(3103)) as u32 + made::Made(3103).0 as u32
    }

    pub fn value() -> u32 {
        unsaid!(Ship) + far::by_path!() + made() + counted() + Ship.count()
    }
}

mod types {
    use Way::*;

    // A glob.

    #[derive(Default)]
    struct Gem(u8);

    #[derive(Default)]
    struct Bag {
        gem: Gem,
    }

    type Worth = u8;

    enum Way {
        Up,
        Down,
    }

    #[derive(Debug)]
    struct Shown(u8);

    struct Guard<'a>(&'a mut u32);

    // An impl.

    trait Source {
        type Out;

        fn give(&self) -> Self::Out;
    }

    trait Rank {
        fn rank(&self) -> u32 {
            1500
        }

        fn level(&self) -> u32 {
            1501
        }
    }

    struct Miner;

    impl Miner {
        pub fn dig(&self) -> Gem {
            Gem::default()
        }

        pub fn depth(&self) -> u8 {
            1
        }

        pub fn level(&self) -> u32 {
            1502
        }
    }

    impl Miner {
        const COUNT: usize = 2;
        pub const ALL: [Self; Self::COUNT] = [Miner, Miner];

        pub fn tired(&self, _: u8, _: &str) -> u32 {
            1503
        }
    }

    #[derive(Default)]
    struct Ore(u8);

    trait Get<T> {
        fn get(&self) -> T;
    }

    impl Get<Ore> for u16 {
        fn get(&self) -> Ore {
            Ore(0)
        }
    }

    trait Long {
        fn len(&self) -> usize {
            9
        }
    }

    impl Long for [u8; 2] {}

    impl Rank for Miner {}

    impl Rank for &u8 {}

    impl Source for u8 {
        type Out = Gem;

        fn give(&self) -> Self::Out {
            Default::default()
        }
    }

    static KEPT: Gem = Gem(0);

    fn find() -> Bag {
        Bag::default()
    }

    fn worth() -> Worth {
        1
    }

    fn widest() -> u8 {
        1
    }

    // Each is by itself, so that no other makes a patch take it in.
    fn by_field() -> usize {
        size_of_val(&find().gem)
    }

    fn by_method() -> usize {
        size_of_val(&Miner.dig()) + size_of_val(&Miner.depth())
    }

    fn by_trait() -> usize {
        size_of_val(&0_u8.give())
    }

    fn by_static() -> usize {
        size_of_val(&KEPT)
    }

    fn by_signature() -> usize {
        size_of_val(&worth()) + size_of_val(&widest()) + size_of::<Shown>()
    }

    fn by_argument() -> usize {
        size_of_val(&0_u16.get())
    }

    fn by_slice() -> usize {
        [0_u8; 2].len()
    }

    fn by_constant() -> u32 {
        Miner::ALL[0].tired(0, "") * 1504
    }

    fn by_glob() -> usize {
        Down as usize
    }

    fn by_rank() -> u32 {
        Miner.rank() + Miner.level()
    }

    fn by_reference() -> u32 {
        (&0_u8).rank()
    }

    fn by_drop() -> u32 {
        let mut drops = 0;
        _ = Guard(&mut drops);
        drops
    }

    pub fn value() -> u32 {
        let sizes = [by_field(), by_method(), by_trait(), by_static(), by_signature(), by_glob()];
        let rest = by_rank() + by_reference() + by_drop() + by_constant();
        sizes.iter().chain(&[by_argument(), by_slice()]).fold(rest, |all, it| all.wrapping_mul(3) + *it as u32)
    }
}
