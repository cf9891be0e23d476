//! The clock alone, behind every kind of swap chain.

use framestamp::Pace;
use framestamp::demo::sources::sim::{Blocking, StampKind};

use crate::rig::{Case, ms};

const SWAP_CHAINS: [(Blocking, usize); 7] = [
    (Blocking::Callback, 1),
    (Blocking::Acquire, 1),
    (Blocking::Acquire, 3),
    (Blocking::MidFrame, 2),
    (Blocking::Swap, 1),
    (Blocking::Swap, 2),
    (Blocking::Software, 1),
];

#[test]
fn late_readings_do_not_reach_the_picture() {
    for (blocking, depth) in SWAP_CHAINS {
        for stamps in [StampKind::Shown, StampKind::Refresh, StampKind::LastRefresh, StampKind::None] {
            let mut case = Case::new(Pace::Off, 144.0).gpu(1.0, 2.0).seconds(5.0).with(|machine| {
                machine.blocking = blocking;
                machine.depth = depth;
                machine.stamps = stamps;
            });
            case.settings.disturbances.jitter = ms(2.0);
            let film = case.run().after(1.0);
            film.assert_even(144.0);
            assert!(film.by_wall_clock().judder_share() > 0.2, "{blocking:?}, {stamps:?}");
        }
    }
}

#[test]
fn the_first_frames_are_even_while_they_fill_the_swap_chain() {
    for depth in 1..=3 {
        Case::new(Pace::Off, 60.0).pipelined().with(|machine| machine.depth = depth).run().assert_even(60.0);
    }
}
