//! Configuring and executing a run. A run is a pure function of a sample, a learner, its settings and a seed.

pub(crate) mod checkpoint;
pub(crate) mod config;
pub(crate) mod driver;
pub(crate) mod version;

pub use self::config::Recipe;
pub use self::driver::Run;
pub use self::version::ENGINE_VERSION;
pub use crate::learn::core::settings::Settings;
