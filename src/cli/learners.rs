//! `pfalab learners`: the learners and their settings, from their declarations.

use std::fmt::Write;

use crate::learn::core::learner::Learner;
use crate::learn::core::learner::Preset;
use crate::learn::core::settings::Setting;
use crate::learn::core::settings::SettingKind;
use crate::learn::registry::LEARNERS;
use crate::learn::registry::find_learner;

use crate::cli::command::Result;
use crate::cli::files::print_line;

/// List the learners, or explain one's settings and presets
#[derive(clap::Args)]
pub struct Arguments {
    /// The learner to explain
    learner: Option<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "learner")]
    markdown: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        print_line(match self.learner {
            Some(name) => format_learner_details(find_learner(&name)?)?,
            None if self.markdown => format_settings_reference()?,
            None => LEARNERS
                .iter()
                .map(|learner| format_entry(learner.name, learner.summary))
                .collect::<Vec<_>>()
                .join("\n"),
        })
    }
}

/// A heading, and its text wrapped and indented below it.
fn format_entry(heading: &str, text: &str) -> String {
    const MAX_LINE_WIDTH: usize = 100;
    let (mut entry, mut column) = (heading.to_owned(), MAX_LINE_WIDTH);
    for word in text.split(' ') {
        let width = word.chars().count() + 1;
        let wraps = column + width > MAX_LINE_WIDTH;
        entry.extend([if wraps { "\n    " } else { " " }, word]);
        column = width + if wraps { 3 } else { column };
    }
    entry
}

fn format_allowed_values(setting: &Setting) -> String {
    let short = |number: f64| {
        if number != 0.0 && !(1e-3..1e6).contains(&number) {
            format!("{number:e}")
        } else {
            number.to_string()
        }
    };
    match setting.kind {
        SettingKind::Real { min, max } => format!("{} to {}", short(min), short(max)),
        SettingKind::Integer { min, max } => format!("{min} to {max}"),
        SettingKind::Choice { options } => options.join(", "),
        SettingKind::Text => "text".into(),
    }
}

fn format_default(setting: &Setting) -> &'static str {
    setting.default.filter(|default| !default.is_empty()).unwrap_or("unset")
}

fn format_preset_flags(preset: &Preset) -> String {
    preset.settings.iter().map(|(name, value)| format!("--{name} {value}")).collect::<Vec<_>>().join(" ")
}

fn format_learner_details(learner: &Learner) -> Result<String> {
    let mut text = format_entry(&format!("{} ({})", learner.title, learner.name), learner.summary);
    for setting in learner.settings() {
        let heading = format!(
            "--{} ({}; default: {})",
            setting.name,
            format_allowed_values(setting),
            format_default(setting)
        );
        write!(text, "\n\n{}", format_entry(&heading, setting.help))?;
    }
    for preset in learner.presets {
        write!(
            text,
            "\n\n{}",
            format_entry(
                &format!("--preset {}", preset.name),
                &format!("{} It sets {}", preset.help, format_preset_flags(preset))
            )
        )?;
    }
    Ok(text)
}

/// The page docs/settings.md. A setting that several learners declare alike is explained once.
fn format_settings_reference() -> Result<String> {
    let mut page = String::from(
        "# Settings\n\nEach learner's settings, as flags of `pfalab learn` and `pfalab link`; the page's form and the APIs take the \
         same names.\nThis page is the output of `pfalab learners --markdown`.\n",
    );
    let mut explained: Vec<(String, &str)> = Vec::new();
    for learner in LEARNERS {
        write!(page, "\n## {}\n\n{}\n\n", learner.name, learner.summary)?;
        let (mut rows, mut shared) = (String::new(), Vec::<(&str, Vec<String>)>::new());
        for setting in learner.settings() {
            let help = setting.help.replace('|', "\\|");
            let row = format!(
                "| `--{}` | {} | {} | {help} |\n",
                setting.name,
                format_allowed_values(setting),
                format_default(setting)
            );
            let flag = format!("`--{}`", setting.name);
            match explained.iter().find(|(known, _)| *known == row) {
                Some(&(_, owner)) => match shared.iter_mut().find(|(known, _)| *known == owner) {
                    Some((_, flags)) => flags.push(flag),
                    None => shared.push((owner, vec![flag])),
                },
                None => {
                    rows += &row;
                    explained.push((row, learner.name));
                }
            }
        }
        if !rows.is_empty() {
            write!(page, "| Flag | Values | Default | Meaning |\n|---|---|---|---|\n{rows}\n")?;
        }
        for (owner, flags) in shared {
            writeln!(page, "- As for [{owner}](#{owner}): {}.", flags.join(", "))?;
        }
        for preset in learner.presets {
            writeln!(
                page,
                "- `--preset {}` sets `{}`. {}",
                preset.name,
                format_preset_flags(preset),
                preset.help
            )?;
        }
        page.truncate(page.trim_end().len() + 1);
    }
    Ok(page.trim_end().into())
}
