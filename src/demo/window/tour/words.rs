//! What the tour says at each stop.

use super::stop::Stop;

impl Stop {
    pub fn title(self) -> &'static str {
        match self {
            Self::Drift | Self::DriftCure => "Drift",
            Self::Judder | Self::JudderCure => "The 2-1-0 judder",
            Self::FastMonitor | Self::FastMonitorCure => "A 144 Hz monitor",
            Self::Load | Self::LoadCure => "Heavy frames",
            Self::Lag | Self::LagCure => "Lag",
            Self::End => "That is the tour",
        }
    }

    pub fn words(self) -> &'static str {
        let in_browser = cfg!(target_family = "wasm");
        match self {
            Self::Drift => {
                "A game moves in small steps, called ticks. This loop notices each one a little late, and never \
                 catches up. Watch its count fall behind."
            }
            Self::DriftCure => {
                "Count time from the start, and none is lost. The lower lane keeps time and pulls ahead."
            }
            Self::Judder => {
                "One tick is due in each frame, but the clock is read at uneven moments, so some frames get two and \
                 some none. Follow a tree: it shakes."
            }
            Self::JudderCure => {
                "Ask the display when each frame will be seen, and draw for that moment. Same frames, same clock, \
                 and the lower lane glides."
            }
            Self::FastMonitor => {
                "With 60 ticks a second on a 144 Hz monitor, only 5 frames in 12 move. This is that ratio, on your \
                 monitor. Follow a tree: it stutters."
            }
            Self::FastMonitorCure => {
                "Drawing between ticks (middle) moves every frame, but still trembles. Doing so for the moment that \
                 the frame is seen (bottom) is smooth."
            }
            Self::Load => {
                "Now frames take so long that some miss their turn on the screen. No clock can foresee which, so \
                 even this loop judders."
            }
            Self::LoadCure if in_browser => {
                "Pacing gives every frame the same time on the screen. A browser keeps that choice to itself, so \
                 run the desktop program to see this cure."
            }
            Self::LoadCure => {
                "Pacing gives every frame the same time on the screen. There are fewer frames, but they are even, \
                 and the full rate returns when the load ends."
            }
            Self::Lag => {
                "A smooth loop can still answer late: it draws early, and up to a tick in the past. Turn round with \
                 the arrow keys, or tap behind the walker."
            }
            Self::LagCure if in_browser => {
                "Low-lag pacing draws close to the newest tick. On the desktop it also starts each frame as late as \
                 is safe. Turn round again."
            }
            Self::LagCure => {
                "Low-lag pacing starts each frame as late as is safe, and draws close to the newest tick. Turn round \
                 again: the walker answers sooner."
            }
            Self::End => {
                "Can you tell the cure from a good textbook loop with no labels? Take the blind test. Or put the \
                 cure in your own game: it is a small library."
            }
        }
    }
}
