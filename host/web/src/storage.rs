//! A player's files, in `localStorage`. Unlike the browser's other stores it has written when it
//! returns, so a tab that is being closed can still use it.

use std::io;

use hotshot_play::Storage;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = localStorage)]
extern "C" {
    #[wasm_bindgen(catch, js_name = getItem)]
    fn get(key: &str) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(catch, js_name = setItem)]
    fn set(key: &str, value: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = removeItem)]
    fn remove(key: &str) -> Result<(), JsValue>;
}

/// That of the game with this name. Each byte is kept as one character.
pub struct LocalStorage(pub String);

impl LocalStorage {
    fn key(&self, file: &str) -> String {
        format!("hotshot/{}/{file}", self.0)
    }
}

impl Storage for LocalStorage {
    fn read(&self, file: &str) -> io::Result<Option<Vec<u8>>> {
        let text = get(&self.key(file)).map_err(refused)?;
        Ok(text.map(|text| text.chars().map(|it| it as u8).collect()))
    }

    fn write(&self, file: &str, contents: &[u8]) -> io::Result<()> {
        set(&self.key(file), &String::from_iter(contents.iter().map(|it| char::from(*it))))
            .map_err(refused)
    }

    fn set_aside(&self, file: &str) -> io::Result<String> {
        let aside = format!("{file}.damaged");
        self.write(&aside, &self.read(file)?.unwrap_or_default())?;
        remove(&self.key(file)).map(|()| self.key(&aside)).map_err(refused)
    }

    /// The same for all, so that the player is told of a full store once.
    fn place(&self, _: &str) -> String {
        "This browser's storage".to_owned()
    }
}

fn refused(_: JsValue) -> io::Error {
    io::Error::other("it is blocked or full")
}
