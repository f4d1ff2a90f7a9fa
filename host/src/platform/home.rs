//! Where this user's files go.

use std::path::PathBuf;

/// Hotshot's own folders. They may not exist yet.
pub struct Home {
    pub config: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
}

impl Home {
    /// Names one folder for all three. Windows has no variable of its own that moves them.
    pub const VARIABLE: &str = "HOTSHOT_HOME";

    /// `None` if the user has no home.
    pub fn find() -> Option<Self> {
        let named = std::env::var_os(Self::VARIABLE).and_then(|it| std::path::absolute(it).ok());
        let [config, data, cache] = match named {
            Some(home) => ["config", "data", "cache"].map(|name| home.join(name)),
            None => {
                let usual = directories::ProjectDirs::from("", "", "Hotshot")?;
                [usual.config_dir(), usual.data_dir(), usual.cache_dir()].map(PathBuf::from)
            }
        };
        Some(Self { config, data, cache })
    }
}
