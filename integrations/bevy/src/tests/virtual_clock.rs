//! Virtual time for one thread or two. Only one runs at once, so every run is the same.

use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use framestamp::Timestamp;

use crate::timing::WallClock;

const POLL_INTERVAL: Duration = Duration::from_micros(50);
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Default)]
pub struct VirtualClock(Arc<(Mutex<State>, Condvar)>);

#[derive(Default)]
struct State {
    now: Timestamp,
    /// When the thread that is not running wakes, if there is one.
    other_wakes: Option<Timestamp>,
    /// How often the running thread has changed.
    turn: u64,
}

impl VirtualClock {
    /// Starts the second thread, which first runs when the caller sleeps.
    pub fn spawn(&self, body: impl FnOnce() + Send + 'static) {
        let mut state = self.state();
        state.other_wakes = Some(state.now);
        let turn = state.turn;
        let clock = self.clone();
        std::thread::spawn(move || {
            clock.wait_out(clock.state(), turn);
            // After a panic too, so that the first thread can fail the test.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body));
            clock.pass_turn(&mut clock.state(), None);
        });
    }

    /// Lets time pass until `probe` finds something.
    pub fn wait_for<T>(&self, mut probe: impl FnMut() -> Option<T>) -> T {
        let start = self.now();
        loop {
            if let Some(found) = probe() {
                return found;
            }
            assert!(self.now().since(start) < PATIENCE, "the other thread has stopped");
            self.sleep(POLL_INTERVAL);
        }
    }

    pub fn sleep_until(&self, moment: Timestamp) {
        self.sleep(moment.since(self.now()));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap()
    }

    fn pass_turn(&self, state: &mut State, own_wake: Option<Timestamp>) {
        state.now = state.other_wakes.expect("there is another thread");
        state.other_wakes = own_wake;
        state.turn += 1;
        self.0.1.notify_all();
    }

    fn wait_out(&self, state: MutexGuard<'_, State>, turn: u64) {
        drop(self.0.1.wait_while(state, |state| state.turn == turn).unwrap());
    }
}

impl WallClock for VirtualClock {
    fn now(&self) -> Timestamp {
        self.state().now
    }

    fn sleep(&self, span: Duration) {
        let mut state = self.state();
        let wake = state.now + span;
        if state.other_wakes.is_some_and(|other| other < wake) {
            self.pass_turn(&mut state, Some(wake));
            let turn = state.turn;
            self.wait_out(state, turn);
        } else {
            state.now = wake;
        }
    }
}
