//! A game's stored files, in the player's folders.

use std::any::Any;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use hotshot_play::{EDITS_FILE, OPTIONS_FILE, SCORES_FILE, Storage};
use hotshot_world::{
    Disk, Files, GameFile, MAX_STORED_BYTES, clear_half_written, write_atomically,
};

use super::Folders;

pub struct DiskStorage {
    /// Where this run writes, unless the user has no home.
    own: Option<Places>,
    /// A run with no window has no player. It reads their files until it has written its own.
    players: Option<Places>,
    writer: Sender<Box<dyn FnOnce() + Send>>,
}

struct Places {
    game: Folders,
    /// For progress and slots.
    saves: PathBuf,
    edits: PathBuf,
}

impl DiskStorage {
    /// Also clears up after a killed run.
    pub fn open(project: &Path, game: &GameFile, has_window: bool) -> Self {
        let places = |has_window| {
            let (run, folders) =
                (Folders::of_run(has_window)?, Folders::of_game(game, has_window)?);
            let places = Places {
                // Games with no name share their options and scores, but not their progress.
                saves: game
                    .name
                    .as_ref()
                    .map_or(run.of_project("saves", project), |_| folders.data.clone()),
                edits: Folders::of_run(true)?.of_project("edits", project),
                game: folders,
            };
            let Places { game, saves, edits } = &places;
            let all = [&game.config, &game.data, saves, edits, &run.of_project("saves", project)];
            all.into_iter().for_each(|folder| clear_half_written(folder));
            Some(places)
        };
        let (writer, jobs) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        std::thread::spawn(move || jobs.into_iter().for_each(|job| job()));
        Self { own: places(has_window), players: places(true), writer }
    }

    /// The path of a file, whose folder is made.
    fn to_write(&self, file: &str) -> io::Result<PathBuf> {
        let folder = self.own.as_ref().ok_or(io::Error::other(Folders::NO_HOME))?.folder_of(file);
        fs::create_dir_all(folder).map(|()| folder.join(file))
    }

    fn to_read(&self, file: &str) -> Option<PathBuf> {
        let is_absent =
            |it: &PathBuf| it.metadata().is_err_and(|it| it.kind() == ErrorKind::NotFound);
        let places = self.own.iter().chain(&self.players);
        places.map(|places| places.folder_of(file).join(file)).find(|path| !is_absent(path))
    }
}

impl Places {
    fn folder_of(&self, file: &str) -> &Path {
        match file {
            OPTIONS_FILE => &self.game.config,
            SCORES_FILE => &self.game.data,
            EDITS_FILE => &self.edits,
            _ => &self.saves,
        }
    }
}

impl Storage for DiskStorage {
    fn read(&self, file: &str) -> io::Result<Option<Vec<u8>>> {
        let read =
            self.to_read(file).map(|path| Disk::new("").read(&path, MAX_STORED_BYTES as u64));
        read.transpose().map_err(|problem| io::Error::other(problem.message))
    }

    fn write(&self, file: &str, contents: &[u8]) -> io::Result<()> {
        write_atomically(&self.to_write(file)?, contents)
    }

    /// As `NAME.damaged-1`, or the next free number. The player's file is only copied, by a run
    /// that is not theirs.
    fn set_aside(&self, file: &str) -> io::Result<String> {
        let (damaged, own) = (self.to_read(file).ok_or(ErrorKind::NotFound)?, self.to_write(file)?);
        let aside = (1..u32::MAX)
            .map(|number| own.with_added_extension(format!("damaged-{number}")))
            .find(|path| path.symlink_metadata().is_err())
            .ok_or(ErrorKind::AlreadyExists)?;
        if damaged == own {
            fs::rename(own, &aside)?
        } else {
            fs::copy(damaged, &aside).map(drop)?
        }
        Ok(aside.display().to_string())
    }

    fn lock(&self, file: &str) -> io::Result<Box<dyn Any>> {
        let path = self.to_write(file)?.with_file_name(".lock");
        let lock = File::options().create(true).append(true).read(true).open(path)?;
        // Not a blocking lock: the game that holds it may be stopped in a debugger.
        for _ in 0..1000 {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
                // Some network drives have no locks, and saving without one beats not saving.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Box::new(lock)),
            }
        }
        Err(io::Error::other("another Hotshot keeps it locked"))
    }

    fn place(&self, file: &str) -> String {
        let own = || Some(self.own.as_ref()?.folder_of(file).join(file));
        self.to_read(file).or_else(own).unwrap_or(file.into()).display().to_string()
    }

    fn soon(&self, job: Box<dyn FnOnce() + Send>) {
        self.writer.send(job).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// That of a run with no window, whose folder is `own` and whose player's is `players`.
    fn storage(home: &Path) -> DiskStorage {
        let places = |name| {
            let game = Folders { config: home.join(name), data: home.join(name) };
            Some(Places { game, saves: home.join(name), edits: home.join(name) })
        };
        DiskStorage { own: places("own"), players: places("players"), writer: mpsc::channel().0 }
    }

    #[test]
    fn each_damaged_file_gets_a_new_name_and_the_players_stays_where_it_is() {
        let home = tempfile::tempdir().unwrap();
        let (storage, players) = (storage(home.path()), home.path().join("players/a"));
        fs::create_dir(home.path().join("players")).unwrap();
        fs::write(&players, "theirs").unwrap();
        assert!(storage.set_aside("a").unwrap().ends_with("a.damaged-1"));
        storage.write("a", b"ours").unwrap();
        assert_eq!(storage.read("a").unwrap().unwrap(), b"ours");
        assert_eq!(fs::read(storage.set_aside("a").unwrap()).unwrap(), b"ours");
        assert_eq!(
            fs::read(home.path().join("own/a.damaged-1")).unwrap(),
            fs::read(players).unwrap()
        );
    }

    #[test]
    fn a_lock_keeps_another_game_waiting() {
        let home = tempfile::tempdir().unwrap();
        let count = |storage: DiskStorage| {
            for _ in 0..20 {
                let _lock = storage.lock("a").unwrap();
                let count = storage.read("a").unwrap().map_or(0, |bytes| bytes[0]);
                storage.write("a", &[count + 1]).unwrap();
            }
        };
        std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| count(storage(home.path()))).thread().id())
        });
        assert_eq!(storage(home.path()).read("a").unwrap(), Some(vec![40]));
    }
}
