//! The calls of a frame.

use std::time::Duration;

use crate::arguments::{Out, nanos};
use crate::error::{FRAMESTAMP_ERROR_ARGUMENT, fail, framestamp_status, guard};
use crate::game::{Phase, call, framestamp_loop, tell, with_game};

/// What a frame has to do.
#[repr(C)]
pub struct framestamp_frame {
    /// How many ticks to run.
    pub ticks: u32,
    /// Where to draw between the state before the last tick and the state after it. At least 0, and below 1.
    pub blend: f32,
    /// The frame's number, from 0.
    pub id: u64,
    /// How many ticks came before these.
    pub first_tick: u64,
    /// The time from the previous frame being seen to this one, for what moves without ticks.
    pub delta_ns: u64,
    /// When the frame should be seen.
    pub time_ns: u64,
    /// Seconds of game time in a real second. Make `sample_rate / (tick_hz * speed)` samples of sound in a tick.
    pub speed: f64,
}

const FIRST_FRAME_SIZE: usize = 48;

/// Sleeps until the next frame is due. Pump events after it, so that the frame shows the newest input.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_wait(r#loop: *mut framestamp_loop) -> framestamp_status {
    call("wait", r#loop, |game| {
        let (Phase::Ended | Phase::Waited) = game.phase else { return game.phase.wrong_order() };
        game.inner.wait();
        game.phase = Phase::Waited;
        Ok(())
    })
}

/// Starts a frame. `size` is `sizeof *frame`. With Vulkan, Metal or Direct3D, wait for the swap chain first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_begin(
    r#loop: *mut framestamp_loop,
    frame: *mut framestamp_frame,
    size: usize,
) -> framestamp_status {
    guard("begin", || {
        // SAFETY: the caller's pointer is valid for `size` bytes, or null.
        let out = unsafe { Out::sized("frame", frame, size, FIRST_FRAME_SIZE) }?;
        with_game(r#loop, |game| {
            let Phase::Waited = game.phase else { return game.phase.wrong_order() };
            let open = game.inner.open_frame();
            let frame = framestamp_frame {
                ticks: open.advance.ticks,
                blend: open.advance.blend,
                id: open.frame.id,
                first_tick: open.first_tick,
                delta_ns: nanos(open.frame.delta),
                time_ns: open.frame.time.as_nanos(),
                speed: game.inner.step().speed(),
            };
            game.phase = Phase::Begun(Box::new(open), game.inner.now());
            out.set(frame)
        })
    })
}

/// Sleeps until the frame is due on the screen. Flush or submit the drawing before it, and swap once just after it.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_before_swap(r#loop: *mut framestamp_loop) -> framestamp_status {
    call("before_swap", r#loop, |game| {
        let id = game.phase.begun()?.0.frame.id;
        game.inner.before_present(id);
        game.phase = Phase::Swapping(id);
        Ok(())
    })
}

/// Ends the frame, as soon as the swap has returned.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_after_swap(r#loop: *mut framestamp_loop) -> framestamp_status {
    call("after_swap", r#loop, |game| {
        let Phase::Swapping(id) = game.phase else { return game.phase.wrong_order() };
        game.inner.after_present(id);
        game.phase = Phase::Ended;
        Ok(())
    })
}

/// Ends a frame that will not be swapped, in place of the two calls above. Its ticks are still yours to run.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_cancel(r#loop: *mut framestamp_loop) -> framestamp_status {
    call("cancel", r#loop, |game| {
        game.inner.cancel(game.phase.begun()?.0.frame.id);
        game.phase = Phase::Ended;
        Ok(())
    })
}

/// Optional: says that the frame's work so far was its ticks, of which a faster frame would run fewer.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_ticked(r#loop: *mut framestamp_loop) -> framestamp_status {
    call("ticked", r#loop, |game| {
        let (open, begun) = game.phase.begun()?;
        game.inner.ticked(open.frame.id, game.inner.now() - begun);
        Ok(())
    })
}

/// Optional: says that the frame has just waited this long for the swap chain, which is no work.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_waited(r#loop: *mut framestamp_loop, span_ns: u64) -> framestamp_status {
    call("waited", r#loop, |game| {
        game.inner.waited(game.phase.begun()?.0.frame.id, Duration::from_nanos(span_ns));
        Ok(())
    })
}

/// Optional: says how long the GPU worked on a frame, from a timer query. It may come frames late.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_gpu_time(r#loop: *mut framestamp_loop, frame_id: u64, busy_ns: u64) -> framestamp_status {
    tell("gpu_time", r#loop, |game| game.gpu_time(frame_id, Duration::from_nanos(busy_ns)))
}

/// The real time that one of this frame's ticks, from 0, stands for. Input stamped before its end belongs to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_tick_span(
    r#loop: *const framestamp_loop,
    index: u32,
    start_ns: *mut u64,
    end_ns: *mut u64,
) -> framestamp_status {
    guard("tick_span", || {
        // SAFETY: the caller's pointers are valid or null.
        let (start, end) = unsafe { (Out::new("start_ns", start_ns)?, Out::new("end_ns", end_ns)?) };
        with_game(r#loop, |game| {
            let spans = &game.phase.begun()?.0.spans;
            let Some(span) = spans.clone().nth(index as usize) else {
                let why = format!("index is {index}, and the frame has {} ticks", spans.len());
                return fail(FRAMESTAMP_ERROR_ARGUMENT, why);
            };
            start.set(span.start.as_nanos())?;
            end.set(span.end.as_nanos())
        })
    })
}
