//! The recording format: the event stream as CSV. See docs/recordings.md.
//!
//! Every later version must open what this one wrote, so change it only with a new `VERSION` and a sample in the tests.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::event::Event;
use super::label::Label;
use super::pacing::Decision;
use super::settings::Settings;
use super::values;
use crate::demo::milliseconds;
use crate::pacer::Settings as PacerSettings;
use crate::{Backstop, PacerCall, Stamp, Timestamp};

pub const HEADER: &str = "event,frame,time_ns,detail";
/// The event of the first row, whose detail is the version.
pub const SIGNATURE: &str = "framestamp-recording";
pub const VERSION: u32 = 3;

/// Displays an event as a row under `HEADER`.
pub struct EventRow<'a>(pub &'a Event);

impl fmt::Display for EventRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Event::Source(source) => write!(f, "source,,,{source}"),
            Event::NoSource(why) => write!(f, "no-source,,,{why}"),
            Event::Adapter(name) => write!(f, "adapter,,,{name}"),
            Event::Backend(name) => write!(f, "backend,,,{name}"),
            Event::Advertised(Some(rate)) => write!(f, "advertised,,,{rate}"),
            Event::Advertised(None) => write!(f, "advertised,,,none"),
            Event::Settings(settings) => write_settings(f, settings),
            Event::NewLanes => write!(f, "new-lanes,,,"),
            Event::Paused(paused) => write!(f, "{},,,", if *paused { "pause" } else { "resume" }),
            Event::PacerSettings(settings) => write!(f, "pacer,,,{settings}"),
            Event::PacerCall(call) => call.row(0).map_or(Ok(()), |row| write!(f, "{row}")),
            Event::Planned(plan) => write_plan(f, plan),
            Event::Frame(now) => write!(f, "frame,,{},", now.as_nanos()),
            Event::Presented(at) => write!(f, "presented,,{},", at.as_nanos()),
            Event::Stamp(stamp) => write_stamp(f, "", stamp),
            Event::Truth(stamp) => write_stamp(f, "true-", stamp),
            // Replay cannot record, and nothing else has this lane.
            Event::Yours { .. } => Ok(()),
        }
    }
}

fn write_stamp(f: &mut fmt::Formatter<'_>, prefix: &str, stamp: &Stamp) -> fmt::Result {
    match stamp {
        Stamp::Shown { frame, at } => write!(f, "{prefix}shown,{frame},{},", at.as_nanos()),
        Stamp::Discarded { frame } => write!(f, "{prefix}discarded,{frame},,"),
        Stamp::Refresh { at } => write!(f, "{prefix}refresh,,{},", at.as_nanos()),
    }
}

fn write_plan(f: &mut fmt::Formatter<'_>, plan: &Decision) -> fmt::Result {
    write!(f, "planned,,{},frame-ns={}", plan.seen_at.as_nanos(), plan.frame_time.as_nanos())?;
    plan.refreshes.map_or(Ok(()), |refreshes| write!(f, " refreshes={refreshes}"))
}

fn write_settings(f: &mut fmt::Formatter<'_>, settings: &Settings) -> fmt::Result {
    let Settings { modes, tick_rate, phase, use_stamps, disturbances, pacing } = settings;
    let modes: Vec<_> = modes.iter().map(|mode| mode.name()).collect();
    let stamps = if *use_stamps { "auto" } else { "estimate" };
    let [jitter, least, most, resolution] =
        [disturbances.jitter, disturbances.load.0, disturbances.load.1, disturbances.clock_resolution]
            .map(milliseconds);
    write!(f, "settings,,,mode={} tick-hz={tick_rate} stamps={stamps}", modes.join("+"))?;
    write!(f, " jitter={jitter} load={least}:{most} clock-res={resolution}")?;
    let [least, most, tick] =
        [disturbances.gpu_load.0, disturbances.gpu_load.1, disturbances.tick_load].map(milliseconds);
    write!(f, " gpu-load={least}:{most} tick-load={tick}")?;
    if pacing.is_on() {
        write!(f, " pace={}", pacing.pace)?;
    }
    pacing.max_fps.map_or(Ok(()), |max_fps| write!(f, " max-fps={max_fps}"))?;
    phase.map_or(Ok(()), |phase| write!(f, " phase={phase}"))
}

/// Reads the cells of a row under `HEADER`. The signature row gives `None`, if its version can be read.
pub fn parse_row([event, frame, time, detail]: [&str; 4]) -> Result<Option<Event>> {
    let frame = || frame.parse::<u64>().map_err(|_| anyhow!("{frame:?} is not a frame number"));
    let at =
        || time.parse().map(Timestamp::from_nanos).map_err(|_| anyhow!("{time:?} is not a time in whole nanoseconds"));
    let stamp = |kind: &str| match kind {
        "shown" => Ok(Stamp::Shown { frame: frame()?, at: at()? }),
        "discarded" => Ok(Stamp::Discarded { frame: frame()? }),
        "refresh" => Ok(Stamp::Refresh { at: at()? }),
        _ => bail!("there is no event {event:?}"),
    };
    Ok(Some(match &*event.to_ascii_lowercase() {
        SIGNATURE => {
            let known = detail.parse().is_ok_and(|version| (1..=VERSION).contains(&version));
            ensure!(known, "the recording has format version {detail:?}, and this framestamp reads up to {VERSION}");
            return Ok(None);
        }
        "source" => Event::Source(detail.parse()?),
        "no-source" => Event::NoSource(Label::new(detail)),
        "adapter" => Event::Adapter(Label::new(detail)),
        "backend" => Event::Backend(Label::new(detail)),
        "advertised" if detail.eq_ignore_ascii_case("none") => Event::Advertised(None),
        "advertised" => Event::Advertised(Some(detail.parse().map_err(|_| anyhow!("{detail:?} is not a rate"))?)),
        "settings" => Event::Settings(parse_settings(&detail.to_ascii_lowercase())?),
        "new-lanes" => Event::NewLanes,
        "pause" => Event::Paused(true),
        "resume" => Event::Paused(false),
        "pacer" => Event::PacerSettings(parse_pacer(&detail.to_ascii_lowercase())?),
        "handed-over" => Event::PacerCall(PacerCall::HandOver { frame: frame()?, now: at()? }),
        "waited" => Event::PacerCall(PacerCall::Waited { frame: frame()?, span: at()?.as_duration() }),
        "ticked" => Event::PacerCall(PacerCall::Ticked { frame: frame()?, span: at()?.as_duration() }),
        "submitted" => Event::PacerCall(PacerCall::Submitted { frame: frame()?, now: at()? }),
        "returned" => Event::PacerCall(PacerCall::Presented { frame: frame()?, now: at()? }),
        "gpu" => Event::PacerCall(PacerCall::GpuTime { frame: frame()?, busy: at()?.as_duration() }),
        "cancelled" => Event::PacerCall(PacerCall::Cancel { frame: frame()? }),
        "reset" => Event::PacerCall(PacerCall::Reset),
        "planned" => Event::Planned(parse_plan(at()?, &detail.to_ascii_lowercase())?),
        "frame" => Event::Frame(at()?),
        "presented" => Event::Presented(at()?),
        kind => match kind.strip_prefix("true-") {
            Some(kind) => Event::Truth(stamp(kind)?),
            None => Event::Stamp(stamp(kind)?),
        },
    }))
}

fn parse_pacer(detail: &str) -> Result<PacerSettings> {
    let mut settings = PacerSettings::default();
    for word in detail.split_whitespace() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("pace", value) => settings.pace = value.parse().with_context(|| word.to_owned())?,
            ("max-fps", value) => settings.max_fps = Some(value.parse().with_context(|| word.to_owned())?),
            ("exact-cap", "") => settings.exact_cap = true,
            ("backstop-if-outrun", "") => settings.backstop = Backstop::IfOutrun,
            ("backstop-always", "") => settings.backstop = Backstop::Always,
            ("vsync-off", "") => settings.vsync_off = true,
            ("variable-refresh", "") => settings.variable_refresh = true,
            ("hidden", "") => settings.hidden = true,
            _ => bail!("{word}: the pacer has no such setting"),
        }
    }
    Ok(settings)
}

fn parse_plan(seen_at: Timestamp, detail: &str) -> Result<Decision> {
    let mut plan = Decision { seen_at, frame_time: Duration::ZERO, refreshes: None };
    for pair in detail.split_whitespace() {
        match pair.split_once('=') {
            Some(("frame-ns", value)) => {
                values::whole(value, 1..=u64::MAX).map(|nanos| plan.frame_time = Duration::from_nanos(nanos))
            }
            Some(("refreshes", value)) => {
                values::whole(value, 1..=u32::MAX.into()).map(|count| plan.refreshes = Some(count as u32))
            }
            _ => Err("a plan has only frame-ns and refreshes".into()),
        }
        .map_err(|cause| anyhow!("{pair}: {cause}"))?;
    }
    ensure!(!plan.frame_time.is_zero(), "a plan needs frame-ns");
    Ok(plan)
}

fn parse_settings(detail: &str) -> Result<Settings> {
    let mut settings = Settings::default();
    for pair in detail.split_whitespace() {
        let (key, value) = pair.split_once('=').with_context(|| format!("{pair:?} is not a setting"))?;
        let duration = |field: &mut Duration| values::work(value).map(|span| *field = span);
        match key {
            "mode" => values::modes(&value.replace('+', ",")).map(|modes| settings.modes = modes.0),
            "tick-hz" => values::tick_rate(value).map(|rate| settings.tick_rate = rate),
            "phase" => values::phase(value).map(|phase| settings.phase = Some(phase)),
            "stamps" => clap::ValueEnum::from_str(value, true)
                .map(|stamps| settings.use_stamps = values::StampUse::Auto == stamps),
            "jitter" => duration(&mut settings.disturbances.jitter),
            "load" => values::load(value).map(|load| settings.disturbances.load = load),
            "gpu-load" => values::load(value).map(|load| settings.disturbances.gpu_load = load),
            "tick-load" => duration(&mut settings.disturbances.tick_load),
            "clock-res" => duration(&mut settings.disturbances.clock_resolution),
            "pace" => values::pace(value).map(|pace| settings.pacing.pace = pace),
            "max-fps" => values::refresh_rate(value).map(|rate| settings.pacing.max_fps = Some(rate)),
            _ => Err("there is no such setting".into()),
        }
        .map_err(|cause| anyhow!("{pair}: {cause}"))?;
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pace;
    use crate::demo::loops::pacing::Pacing;
    use crate::demo::loops::settings::Scenario;

    fn parse(row: &str) -> Result<Option<Event>> {
        parse_row(row.split(',').collect::<Vec<_>>().try_into().unwrap())
    }

    #[test]
    fn every_event_survives_being_written_and_read() {
        let at = Timestamp::from_nanos(u64::MAX - 1);
        let mut settings = Settings { phase: Some(0.1), use_stamps: false, ..Scenario::Cocos2d.settings() };
        settings.tick_rate = "59.94".parse().unwrap();
        settings.disturbances.load = (Duration::from_micros(1500), Duration::from_millis(7));
        settings.disturbances.gpu_load = (Duration::from_millis(2), Duration::from_millis(3));
        settings.disturbances.tick_load = Duration::from_millis(9);
        settings.pacing = Pacing::new(Pace::LowLag, "59.94".parse().ok());
        let stamps = [Stamp::Shown { frame: 7, at }, Stamp::Discarded { frame: 8 }, Stamp::Refresh { at }];
        let others =
            [Event::Source("x11".parse().unwrap()), Event::Settings(settings), Event::Frame(at), Event::Presented(at)];
        let events = others.into_iter().chain([Event::NewLanes]).chain([true, false].map(Event::Paused));
        let events = events.chain([None, "59.94".parse().ok()].map(Event::Advertised));
        let frame_time = Duration::from_nanos(33_333_333);
        let events = events
            .chain([None, Some(2)].map(|refreshes| Event::Planned(Decision { seen_at: at, frame_time, refreshes })));
        let (frame, now, span) = (7, at, frame_time);
        let calls = [
            PacerCall::HandOver { frame, now },
            PacerCall::Waited { frame, span },
            PacerCall::Ticked { frame, span },
            PacerCall::Submitted { frame, now },
            PacerCall::Presented { frame, now },
            PacerCall::GpuTime { frame, busy: span },
            PacerCall::Cancel { frame },
            PacerCall::Reset,
        ];
        let pacers = [Backstop::IfOutrun, Backstop::Always].map(|backstop| PacerSettings {
            pace: Pace::LowLag,
            max_fps: "59.94".parse().ok(),
            exact_cap: true,
            backstop,
            vsync_off: true,
            variable_refresh: true,
            hidden: true,
        });
        let events = events.chain(calls.map(Event::PacerCall)).chain(pacers.map(Event::PacerSettings));
        let labelled = [Event::NoSource, Event::Adapter, Event::Backend];
        let events = events.chain(labelled.map(|event| event(Label::new("A GPU (1.0, \"new\")"))));
        for event in events.chain(stamps.map(Event::Stamp)).chain(stamps.map(Event::Truth)) {
            assert_eq!(parse(&EventRow(&event).to_string()).unwrap(), Some(event));
        }
    }

    #[test]
    fn a_newer_version_is_refused_by_number() {
        assert_eq!(parse("framestamp-recording,,,1").unwrap(), None);
        assert!(parse("framestamp-recording,,,4").unwrap_err().to_string().contains("version \"4\""));
    }
}
