//! The engine version that model files, links and run files record.

/// The version of this engine. Results are guaranteed to be bit-identical only within one version.
pub const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");
