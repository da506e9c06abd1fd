//! The flags that configure a [`Recipe`], generated from the learners' declarations.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::cli::error::Result;
use crate::learn::core::learner::Learner;
use crate::learn::core::settings::Setting;
use crate::learn::core::settings::SettingKind;
use crate::learn::core::settings::Settings;
use crate::learn::registry::LEARNERS;
use crate::run::config::Recipe;

/// A learner with its settings and seed.
#[derive(Args)]
#[command(next_help_heading = "Learning", about = None, long_about = None)]
pub struct RecipeFlags {
    #[arg(long, value_name = "NAME", help = format_learner_help())]
    learner: Option<String>,
    /// A named set of settings; flags override it
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The seed of the run's random numbers
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Stop after this many rounds, to reproduce an interrupted run
    #[arg(long, value_name = "ROUNDS")]
    stop_after: Option<u32>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl RecipeFlags {
    /// Returns the validated recipe, including the defaults of its settings.
    pub fn to_recipe(&self) -> Result<Recipe> {
        let recipe =
            Recipe::from_options(self.learner.as_deref(), self.preset.as_deref(), self.settings.0.clone())?;
        Ok(Recipe { seed: self.seed, stop_after: self.stop_after, ..recipe })
    }
}

fn format_learner_help() -> String {
    let names: Vec<_> = LEARNERS.iter().map(|learner| learner.name).collect();
    format!("One of {} (default: the first)", names.join(", "))
}

/// One flag for each setting name that any learner declares.
struct SettingFlags(Settings);

/// Returns the first declaration of each setting name.
fn list_unique_settings() -> Vec<&'static Setting> {
    let mut settings: Vec<&Setting> = Vec::new();
    for setting in LEARNERS.iter().flat_map(|learner| learner.settings()) {
        if settings.iter().all(|existing| existing.name != setting.name) {
            settings.push(setting);
        }
    }
    settings
}

fn create_setting_flag(setting: &'static Setting) -> Arg {
    let has_setting = |learner: &&&Learner| learner.settings().any(|declared| declared.name == setting.name);
    let learners: Vec<_> = LEARNERS.iter().filter(has_setting).map(|learner| learner.name).collect();
    let value_name = match setting.kind {
        SettingKind::Real { .. } => "X".into(),
        SettingKind::Integer { .. } => "N".into(),
        SettingKind::Choice { options } => options.join("|"),
        SettingKind::Text => "TEXT".into(),
    };
    Arg::new(setting.name)
        .long(setting.name)
        .value_name(value_name)
        .allow_negative_numbers(true)
        .help(setting.label)
        .long_help(format!("{}\n[{}]", setting.help, learners.join(", ")))
        .help_heading("Settings (`pfalab learners NAME` lists a learner's settings and defaults)")
}

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        command.args(list_unique_settings().into_iter().map(create_setting_flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let read_value =
            |setting: &Setting| Some((setting.name.into(), matches.get_one::<String>(setting.name)?.clone()));
        Ok(SettingFlags(Settings(list_unique_settings().into_iter().filter_map(read_value).collect())))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
