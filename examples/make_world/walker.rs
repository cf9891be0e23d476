//! The walker's poses: a row for each of down, up, left and right, and a column for each stride.

use framestamp::demo::map::Image;

use crate::brush::{Art, INK, SHADOW};

/// The room for one pose, with two transparent pixels all around. The renderer has the same figures.
const POSE: [i32; 2] = [20, 26];

const FRONT: &str = "
    ....rrrr..W.
    ...rssrrrWW.
    ..rssrrrrWq.
    ..qzzzzzzyq.
    rrrrrrrrrrqq
    .2222112211.
    .2SSSSSSSS1.
    .2S#SSSS#S1.
    ..S#SSSS#S..
    ..PSSSSSSP..
    ...zzSSzy...
    ..ghgzzggf..
    .gfhggygfff.
    .S1222z221S.
    ..gggggfff..";

const BACK: &str = "
    .W..rrrr....
    .WWrssrrr...
    ..Wssrrrrq..
    ..qzzzzzzy..
    rrrrrrrrrrqq
    .1111111111.
    .2322232221.
    .2232222211.
    ..22222211..
    ..S212211S..
    ...zzzzyy...
    ..g344443f..
    .gf33zz32ff.
    .S13333221S.
    ..g222221f..";

const SIDE: &str = "
    .W..rrrr....
    .WWrssrrr...
    ..WWsrrrrq..
    ..qzzzzzzy..
    .qqrrrrrrrrr
    ..22221221..
    ..2322SSSS..
    ..222SSS#S..
    ..12SSSS#SS.
    ...12SPSSS..
    .33yzzzzS...
    3443ghggz...
    3332fhggf...
    22212SS2z...
    .11.gggff...";

const LEGS_FRONT: [&str; 4] = [
    "...ee..ee... ...22..22... ...11..11...",
    "...ee..22... ...22..11... ...11.......",
    "...ee..ee... ...22..22... ...11..11...",
    "...22..ee... ...11..22... .......11...",
];
const LEGS_SIDE: [&str; 4] = [
    ".....eee.... .....22..... .....111....",
    "...eee.ee... ..22....222. ..11.....11.",
    ".....eee.... .....22..... .....111....",
    "....eeeee... ...11...22.. ...111..222.",
];

pub fn sheet() -> Image {
    let mut sheet = Art::new(4 * POSE[0], 4 * POSE[1]);
    let facings =
        [(FRONT, LEGS_FRONT, false), (BACK, LEGS_FRONT, false), (SIDE, LEGS_SIDE, true), (SIDE, LEGS_SIDE, false)];
    for ((body, cycle, mirror), row) in facings.into_iter().zip(0..) {
        for (legs, stride) in cycle.into_iter().zip(0..) {
            let mut pose = Art::new(POSE[0], POSE[1]);
            pose.oval([3, 20, 14, 4], SHADOW);
            pose.stamp(4, 18, &Art::from_text(legs));
            // The body dips in mid-step.
            pose.stamp(4, 3 + stride % 2, &Art::from_text(body));
            let pose = pose.outlined(INK);
            sheet.stamp(stride * POSE[0], row * POSE[1], &if mirror { pose.mirrored() } else { pose });
        }
    }
    sheet.0
}
