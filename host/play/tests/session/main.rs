//! Sessions, with closures as the library and a table as the disk.

mod previews;
mod profile;
mod progress;
mod sounds;

use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hotshot_api::abi::Call;
use hotshot_api::{Data, Persistent, Request, World};
use hotshot_play::{News, Session, Storage};
use hotshot_world::schema::{Kind, PoolType, Schema, Shape, Type};
use hotshot_world::{Block, Code, Fault, Files, Recording, Refusal, Sandbox, Setup, State, Table};
use serde_json::Value;

#[derive(Clone, Copy, Persistent)]
struct Purse {
    coins: u32,
    keys: u8,
}

#[derive(Clone, Copy, Persistent)]
#[keep_on_load]
struct Best {
    points: u32,
}

/// A player's files, which may refuse to be written.
#[derive(Default)]
struct Home {
    files: Table,
    is_full: AtomicBool,
}

impl Storage for Home {
    fn read(&self, file: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.files.contents(file.as_ref()).ok())
    }

    fn write(&self, file: &str, contents: &[u8]) -> io::Result<()> {
        if self.is_full.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.files.put(file, contents);
        Ok(())
    }

    fn set_aside(&self, file: &str) -> io::Result<String> {
        self.write("aside", &self.files.contents(file.as_ref())?)?;
        self.files.remove(file.as_ref());
        Ok("aside".to_owned())
    }
}

impl Home {
    fn text(&self, file: &str) -> String {
        self.files.text(file.as_ref()).unwrap()
    }

    /// The resources in a save.
    fn resources(&self, file: &str) -> Value {
        let save = State::from_save(&self.read(file).unwrap().expect(file)).unwrap();
        save.to_json(true)["resources"].clone()
    }
}

type Function = Rc<dyn Fn(&mut World)>;

/// Stands for one build of a library.
#[derive(Clone)]
struct Build {
    schema: Arc<Schema>,
    start: Function,
    update: Function,
    hook: Option<Function>,
}

impl Build {
    /// One that has `Purse` and `Best`, and does nothing.
    fn new() -> Self {
        Self {
            schema: Sandbox::schema(),
            start: Rc::new(|_| {}),
            update: Rc::new(|_| {}),
            hook: None,
        }
    }

    fn updating(&self, update: impl Fn(&mut World) + 'static) -> Self {
        Self { update: Rc::new(update), ..self.clone() }
    }

    /// One whose ticks earn a coin and a point each.
    fn earning(&self) -> Self {
        self.updating(|world| {
            world.resource_mut::<Purse>().coins += 1;
            world.resource_mut::<Best>().points += 1;
        })
    }

    fn asking(&self, requests: &[Request]) -> Self {
        let requests = requests.to_vec();
        self.updating(move |world| requests.iter().for_each(|it| world.request(*it)))
    }

    /// One that does nothing, and lacks a type.
    fn without(name: &str) -> Self {
        let mut build = Self::new();
        Arc::make_mut(&mut build.schema).pools.retain(|pool| pool.name != name);
        build
    }

    /// One that does nothing, and has this type for `Purse`.
    fn with_purse<T: Data>() -> Self {
        let (mut build, mut ty) = (Self::without("Purse"), Type::of::<T>());
        let Shape::Struct(fields) = &mut ty.shape else { unreachable!() };
        fields.iter_mut().for_each(|field| field.role = "persistent".into());
        let purse = PoolType { name: "Purse".into(), was: String::new(), kind: Kind::Resource, ty };
        Arc::make_mut(&mut build.schema).pools.push(purse);
        build
    }
}

// SAFETY: the functions get only a `World`, and use only the types that their build has as they are.
unsafe impl Code for Build {
    fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    fn has_hook(&self) -> bool {
        self.hook.is_some()
    }

    unsafe fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the block.
        let world = unsafe { World::new(block.memory().as_mut_ptr()) };
        match (call, &self.hook) {
            (Call::Start, _) => world.run_start(&mut |world| (self.start)(world)),
            (Call::Update, _) => world.run_tick(&mut |world| (self.update)(world)),
            (Call::Reloaded, Some(hook)) => world.run_start(&mut |world| hook(world)),
            _ => {}
        }
        Ok(())
    }
}

/// One run of a game that has the scenes `field` and `title`.
struct Game {
    session: Session<Build>,
    files: Arc<Table>,
    now: Duration,
    warnings: Vec<String>,
    has_quit: bool,
}

impl Game {
    fn start(home: &Arc<Home>, build: &Build) -> Self {
        Self::try_start(home, build, 1).unwrap()
    }

    fn try_start(home: &Arc<Home>, build: &Build, rocks: u32) -> Result<Self, Refusal> {
        let files = Arc::new(Table::default());
        files.put("assets/prefabs/all.toml", format!("[rock]\ncapacity = {rocks}"));
        files.put("assets/scenes/field.toml", "prefabs = [\"all\"]");
        files.put("assets/scenes/title.toml", "prefabs = []");
        files.put("assets/keys.toml", "[game]\nfire = [\"Space\"]\njump = [\"W\"]");
        files.put("assets/settings.toml", "volume = 0.8\nshake = true\nquality = 2");
        let setup = Setup { scene: "field".into(), recording: Recording::Auto, ..Setup::default() };
        let session = Session::open(files.clone(), home.clone(), Block::new(None).unwrap(), setup);
        let mut game = Self {
            session: session.unwrap(),
            files,
            now: Duration::ZERO,
            warnings: Vec::new(),
            has_quit: false,
        };
        game.session.swap(build.clone(), false)?;
        game.wait();
        Ok(game)
    }

    /// Lets a few seconds pass with no tick.
    fn wait(&mut self) {
        self.now += Duration::from_secs(5);
        self.session.keep_up(self.now);
        while let Some(news) = self.session.next_news() {
            match news {
                News::Warning(warning) => self.warnings.push(warning),
                News::Quit => self.has_quit = true,
                _ => {}
            }
        }
    }

    fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.session.tick().unwrap();
            self.wait();
        }
    }

    fn swap(&mut self, build: &Build) {
        self.session.swap(build.clone(), false).unwrap();
        self.wait();
    }

    /// Runs one tick that asks for these.
    fn ask(&mut self, requests: &[Request]) {
        let running = self.session.simulation.engine.code().unwrap().clone();
        self.swap(&running.asking(requests));
        self.step(1);
        self.swap(&running);
    }

    fn restart(&mut self) {
        self.session.simulation.restart(&Default::default()).unwrap();
        self.wait();
    }

    fn set(&mut self, pool: &str, field: &str, value: Value) {
        self.session.simulation.edit("set", |world| world.set(pool, None, field, &value)).unwrap();
        self.wait();
    }

    fn present(&self) -> &State {
        self.session.simulation.games.present()
    }

    fn resource(&self, name: &str) -> Value {
        self.present().to_json(true)["resources"][name].clone()
    }

    /// The coins and the best points.
    fn earned(&self) -> [u64; 2] {
        [("Purse", "coins"), ("Best", "points")]
            .map(|(it, field)| self.resource(it)[field].as_u64().unwrap())
    }

    fn save(&self) -> State {
        State::from_save(&self.present().to_save()).unwrap()
    }
}

/// What the next run would start with, if this one were killed now.
fn stored(home: &Arc<Home>) -> [u64; 2] {
    Game::start(home, &Build::new()).earned()
}
