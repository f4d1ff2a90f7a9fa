//! Gameplay's module, as the simulation's code.

use std::sync::Arc;

use hotshot_api::Input;
use hotshot_api::abi::{self, Call, Exchange};
use hotshot_world::schema::Schema;
use hotshot_world::{Block, Code, Fault, FaultKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The class of `page/gameplay.js`.
    pub type Gameplay;

    /// Gets ready for a call, and returns the number by which it knows the host's function.
    #[wasm_bindgen(method, catch)]
    fn enter(this: &Gameplay, table: &JsValue, function: u32) -> Result<u32, JsValue>;

    /// Throws a string if the module traps.
    #[wasm_bindgen(method, catch)]
    fn call(this: &Gameplay, call: u32, block: *mut u8) -> Result<u64, JsValue>;
}

pub struct Library {
    module: Gameplay,
    /// The host's functions, of which gameplay is lent one.
    table: JsValue,
    schema: Arc<Schema>,
    schema_text: String,
    has_hook: bool,
}

impl Library {
    /// Checks the module, and reads its schema. `known` is the library that it may replace.
    pub fn open(module: Gameplay, block: &mut Block, known: Option<&Self>) -> Result<Self, String> {
        let (table, schema) = (wasm_bindgen::function_table(), Arc::default());
        let mut library =
            Self { module, table, schema, schema_text: String::new(), has_hook: false };
        block.begin(&Input::default(), 1.0);
        if library.enter(Call::Identify, block)? != abi::fingerprint() {
            return Err("gameplay was built with another hotshot-api than this host".to_owned());
        }
        block.begin(&Input::default(), 1.0);
        // SAFETY: this call needs no world.
        unsafe { library.call(Call::Describe, block) }.map_err(|fault| fault.to_string())?;
        (library.schema_text, library.has_hook) = (block.take_schema(), block.has_hook());
        library.schema = match known {
            Some(known) if known.schema_text == library.schema_text => known.schema.clone(),
            _ => Arc::new(Schema::parse(&library.schema_text)?),
        };
        Ok(library)
    }

    fn enter(&self, call: Call, block: &mut Block) -> Result<u64, String> {
        let memory = block.memory().as_mut_ptr();
        // SAFETY: a block starts with its exchange, and gameplay is not running.
        let callback = unsafe { &mut (*memory.cast::<Exchange>()).callback };
        // In wasm a function's address is its place in a table, and each module has its own.
        let entered = self.module.enter(&self.table, *callback as u32).and_then(|lent| {
            *callback = lent.into();
            self.module.call(call as u32, memory)
        });
        entered.map_err(|trap| trap.as_string().unwrap_or_default())
    }
}

// SAFETY: safe gameplay writes only valid values, and other gameplay is its author's to answer for.
unsafe impl Code for Library {
    fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    fn has_hook(&self) -> bool {
        self.has_hook
    }

    unsafe fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault> {
        // A panic cannot unwind here. It leaves its message in the report, and traps.
        self.enter(call, block).map(drop).map_err(|trap| {
            match block.report().split('\0').next().unwrap_or_default().trim_end() {
                "" => Fault::crash(trap),
                message => Fault::new(FaultKind::Panic, message),
            }
        })
    }
}
