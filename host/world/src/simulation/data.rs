//! New data: saved files, and tuning by hand.

use std::path::PathBuf;

use hotshot_api::Input;
use hotshot_api::glam::Vec2;
use serde_json::Value;

use super::{Code, Refusal, Simulation, Swapped};
use crate::catalog::Rules;
use crate::{GameFile, Problem};

impl<C: Code> Simulation<C> {
    /// Takes in changed data files, along with those that failed before. See
    /// [`Engine::failing`](super::Engine::failing).
    pub fn reload_data(&mut self, files: &[PathBuf], input: &Input) -> Result<Swapped, Refusal> {
        // These files may be what refused code was waiting for.
        match self.engine.code.waiting.is_some().then(|| self.adopt_waiting(input)) {
            Some(Ok(swapped)) => return Ok(swapped),
            // With no code there is no schema to read them by; the first will.
            refused if self.engine.code().is_none() => {
                return refused.unwrap_or(Ok(Swapped::default()));
            }
            _ => {}
        }
        self.engine.block.forget_plain_files();
        let (rules, migrated) = self.engine.rules.with_files(files, self.games.present())?;
        let changes = self.accept(rules, migrated)?;
        // The data may have been what gameplay tripped over.
        let (failing, catalog) = (self.engine.failing(), self.engine.catalog());
        if files.iter().any(|file| !failing.contains_key(file) || catalog.is_stale(file)) {
            self.run.forgive();
        }
        let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        self.data_changed(&names.join(", "));
        Ok(Swapped { new_code: false, changes })
    }

    /// Lets gameplay read its own files afresh, because one has been saved.
    pub fn reload_files(&mut self, what: &str) {
        self.engine.block.forget_files();
        self.run.forgive();
        self.data_changed(what);
    }

    /// Tells `draw` how far the window reaches beyond each side of the view. True if that is news.
    pub fn set_margin(&mut self, margin: Vec2) -> bool {
        std::mem::replace(&mut self.engine.block.margin, margin) != margin
    }

    /// Changes the view of the scenes that have none of their own.
    pub fn set_game_view(&mut self, view: Vec2) {
        if std::mem::replace(&mut self.engine.block.game_view, view) != view {
            self.data_changed(GameFile::FILE);
        }
    }

    /// Uses another value for a tuning's field, until its file changes that field.
    pub fn tune(&mut self, tuning: &str, field: &str, value: &Value) -> Result<(), String> {
        let rules = self.engine.rules.with_tweak(self.games.present(), tuning, field, value)?;
        self.retune(rules, &format!("tune {tuning}.{field}")).map_err(|it| it.to_string())
    }

    /// Goes back to what the tuning files say.
    pub fn drop_tweaks(&mut self) -> Result<(), String> {
        let rules = Rules { tweaks: Default::default(), ..self.engine.rules.clone() };
        self.retune(rules, "tune undo").map_err(|it| it.to_string())
    }

    /// The texts of the tweaks' files with the tweaks in them. Once written, their reload ends them.
    pub fn write_tweaks(&self) -> Result<Vec<(PathBuf, String)>, Problem> {
        self.engine.rules.write_tweaks(self.games.present())
    }

    fn retune(&mut self, rules: Rules, what: &str) -> Result<(), Refusal> {
        let migrated = rules.adopt(self.games.present())?;
        self.accept(rules, Some(migrated))?;
        self.data_changed(what);
        Ok(())
    }

    fn data_changed(&mut self, what: &str) {
        self.engine.data_changes += 1;
        self.rules_changed(what);
    }
}
