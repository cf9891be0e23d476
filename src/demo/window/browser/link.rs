//! The settings as the query of a link that opens on them.

use std::time::Duration;

use clap::ValueEnum;

use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Settings;
use crate::demo::milliseconds;
use crate::demo::window::controls::{Activity, Controls};

/// Each flag that the window can change, with its value unless it is not needed. A switch has an empty one.
pub type Parameters = Vec<(&'static str, Option<String>)>;

pub fn parameters(controls: &Controls) -> Parameters {
    let Controls { settings, activity, .. } = controls;
    // Hiding the text is no setting, or a reload would open without a button. An address that asked for it keeps it.
    let is_bare = controls.flags.no_hud && !controls.show_overlay;
    let implied = match activity {
        Activity::Scenario(scenario) => scenario.settings(),
        Activity::Tour(_) => settings.clone(),
        Activity::Blind(_) => Settings { modes: settings.modes.clone(), ..Settings::default() },
        Activity::Comparing if is_bare => with_lanes(&Mode::WINDOW_DEFAULT),
        Activity::Comparing => with_lanes(&Mode::FIRST_SHOWN),
    };
    let mut parameters = Parameters::new();
    let mut add = |name, value: Option<String>| parameters.push((name, value));
    let modes = settings.modes.iter().map(|mode| mode.name()).collect::<Vec<_>>().join(",");
    let (tour, scenario) = match *activity {
        Activity::Tour(stop) => (name_of(stop), None),
        Activity::Scenario(scenario) => (None, name_of(scenario)),
        _ => (None, None),
    };
    let is_touring = tour.is_some();
    add("tour", tour);
    add("scenario", scenario);
    add("blind", matches!(activity, Activity::Blind(_)).then(|| modes.clone()));
    add("mode", (settings.modes != implied.modes).then_some(modes));

    let chose_tick_rate = settings.tick_rate != implied.tick_rate && !controls.fits_tick_rate();
    add("tick-hz", chose_tick_rate.then(|| settings.tick_rate.to_string()));
    add("phase", settings.phase.filter(|_| settings.phase != implied.phase).map(|phase| phase.to_string()));
    let ms = |span: Duration| milliseconds(span).to_string();
    let [ours, theirs] = [settings.disturbances, implied.disturbances];
    add("jitter", (ours.jitter != theirs.jitter).then(|| ms(ours.jitter)));
    let range = |(least, most)| format!("{}:{}", ms(least), ms(most));
    add("load", (ours.load != theirs.load).then(|| range(ours.load)));
    add("gpu-load", (ours.gpu_load != theirs.gpu_load).then(|| range(ours.gpu_load)));
    add("tick-load", (ours.tick_load != theirs.tick_load).then(|| ms(ours.tick_load)));
    add("clock-res", (ours.clock_resolution != theirs.clock_resolution).then(|| ms(ours.clock_resolution)));
    let pacing = (settings.pacing != implied.pacing).then_some(settings.pacing);
    add("pace", pacing.map(|pacing| pacing.pace.to_string()));
    add("max-fps", pacing.and_then(|pacing| pacing.max_fps).map(|rate| rate.to_string()));

    // The tour picks a speed to suit the monitor, unless a flag names one.
    let chose_speed =
        if is_touring { controls.flags.speed.is_some() } else { controls.speed != controls.default_speed };
    add("speed", chose_speed.then(|| controls.speed.to_string()));
    add("snap-pixels", controls.snap_pixels.then(String::new));
    add("no-hud", (is_bare && !is_touring).then(String::new));
    parameters
}

fn with_lanes(modes: &[Mode]) -> Settings {
    Settings { modes: modes.to_vec(), ..Settings::default() }
}

fn name_of(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().into())
}

/// The `old` query with these `parameters`, and its others as they were.
pub fn query(old: &str, parameters: &Parameters) -> String {
    let is_ours = |part: &str| parameters.iter().any(|&(name, _)| part.split('=').next() == Some(name));
    let others = old.trim_start_matches('?').split('&').filter(|part| !part.is_empty() && !is_ours(part));
    let ours = parameters.iter().filter_map(|(name, value)| match value.as_deref()? {
        "" => Some(name.to_string()),
        value => Some(format!("{name}={value}")),
    });
    ours.chain(others.map(String::from)).collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::loops::settings::Scenario;
    use crate::demo::window::controls::tests::controls;
    use crate::demo::window::input::command::Command;

    #[test]
    fn a_link_opens_on_what_was_shown() {
        let rpg_maker = Command::Scenario(Scenario::RpgMaker);
        for (flags, commands, wanted) in [
            ("", &[][..], ""),
            ("", &[Command::Overlay], ""),
            ("--no-hud", &[], "no-hud"),
            ("--tick-load 2", &[], "tick-load=2"),
            ("--speed 99", &[Command::Only(Mode::Fixed), Command::SnapPixels], "mode=fixed&speed=99&snap-pixels"),
            ("--jitter 3", &[rpg_maker, Command::Pace], "scenario=rpg-maker&pace=steady"),
            ("--scenario cocos2d --jitter 0 --load 1.5:7", &[], "scenario=cocos2d&jitter=0&load=1.5:7"),
            ("--mode locked", &[Command::Next, Command::Next], "tour=drift-cure"),
            ("--tour lag", &[Command::Toggle(Mode::Naive)], "mode=naive,fixed&phase=0.05"),
            ("--tick-hz 59.94 --max-fps 30", &[], "tick-hz=2997/50&pace=steady&max-fps=30"),
            ("", &[Command::BlindTest], "blind=interpolated,fixed&jitter=4.2"),
        ] {
            let mut shown = controls(flags);
            commands.iter().for_each(|&command| shown.apply(command));
            let link = query("", &parameters(&shown));
            assert_eq!(link, wanted);
            let flags: String = link.split_terminator('&').map(|parameter| format!(" --{parameter}")).collect();
            let opened = controls(&flags);
            assert_eq!((opened.settings, opened.speed), (shown.settings, shown.speed), "{link}");
        }
    }

    #[test]
    fn in_a_page_a_reset_empties_the_address() {
        let settings = "--mode fixed --tick-hz 50 --phase 0.5 --jitter 1 --load 2 --gpu-load 3 --tick-load 4 \
                        --clock-res 5 --pace low-lag --max-fps 30 --speed 9 --snap-pixels --no-hud";
        for flags in [settings, "--scenario cocos2d", "--tour lag", "--blind naive,fixed --jitter 4"] {
            for command in [Command::Reset, Command::Leave] {
                let mut reloaded = controls(flags);
                reloaded.is_in_page = true;
                reloaded.apply(command);
                assert_eq!(query("", &parameters(&reloaded)), "", "{flags}");
                assert_eq!(reloaded.settings_to_run(), controls("").settings_to_run(), "{flags}");
            }
        }
    }

    #[test]
    fn other_parameters_stay() {
        let parameters = parameters(&controls("--mode fixed"));
        assert_eq!(query("?json&mode=naive&no-hud=1&ref=a%26b", &parameters), "mode=fixed&json&ref=a%26b");
    }
}
