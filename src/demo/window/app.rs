//! The event loop: opens the window, hands it events, decides when to wake, and ends the run.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

#[cfg(target_family = "wasm")]
use super::browser::page;
use super::flags::WindowArgs;
use super::live::Live;
use super::system::monitors;
use super::system::screen::Screen;
use crate::demo::judge::summary::Summary;
use crate::demo::map::Map;
use crate::demo::session::Session;
use crate::demo::session::interrupt;
use crate::demo::sources::workload::Workload;
use crate::stamps::{self, Stamps};

/// A hidden window gets no redraws, and must still notice Ctrl-C and the end of `--seconds`.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

/// Takes the outcome of a run whose event loop never returns.
pub type OnExit = Box<dyn FnOnce(Result<Option<Summary>>)>;

pub struct App {
    on_exit: Option<OnExit>,
    args: WindowArgs,
    /// Made before the window opens, so that a bad path is refused first.
    prepared: Option<(Map, Session, Workload)>,
    /// Where the GPU arrives. A browser cannot be made to wait for it.
    connected: Rc<Cell<Option<Result<Screen>>>>,
    /// For `--metal-stamps`, whose layer must be there before the surface is.
    early_stamps: Option<Stamps>,
    live: Option<Live>,
    failure: Option<Error>,
    /// Held here too, so that it outlives a run that fails: see `end`.
    window: Option<Arc<Window>>,
}

impl App {
    pub fn new(args: &WindowArgs, on_exit: OnExit) -> Result<Self> {
        let map = args.map.as_deref().map_or_else(Map::built_in, Map::load)?;
        let workload = Workload::of(&args.run)?;
        let inputs: Vec<_> = map.sources().chain(args.run.load_from.as_deref()).collect();
        let session = Session::new(&args.run.output, args.run.record.as_deref(), &inputs)?;
        Ok(Self {
            on_exit: Some(on_exit),
            args: args.clone(),
            prepared: Some((map, session, workload)),
            connected: Rc::default(),
            early_stamps: None,
            live: None,
            failure: None,
            window: None,
        })
    }

    /// Prints the summary of whatever ran, even if it then failed.
    pub fn finish(&mut self) -> Result<Option<Summary>> {
        let finished = self.live.take().map(Live::finish).transpose();
        self.failure.take().map_or(finished, Err)
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.window.is_some() {
            return Ok(());
        }
        let window = self.window.insert(Arc::new(monitors::open_window(event_loop, &self.args)?)).clone();
        #[cfg(target_family = "wasm")]
        page::describe_canvas(&window);
        self.early_stamps = self.args.metal_stamps.then(|| Stamps::with_metal_layer(window.clone()));
        let screen = Screen::new(window, event_loop.owned_display_handle(), self.args.present_mode);
        #[cfg(not(target_family = "wasm"))]
        self.connected.set(Some(pollster::block_on(screen)));
        #[cfg(target_family = "wasm")]
        {
            let connected = self.connected.clone();
            wasm_bindgen_futures::spawn_local(async move { connected.set(Some(screen.await)) });
        }
        self.go_live()
    }

    fn go_live(&mut self) -> Result<()> {
        let Some(screen) = self.connected.take().transpose()? else { return Ok(()) };
        let Some((map, session, workload)) = self.prepared.take() else { return Ok(()) };
        let stamps = self.early_stamps.take().unwrap_or_else(|| Stamps::new(screen.window.clone()));
        self.live = Some(Live::new(screen, stamps, &map, session, workload, &self.args)?);
        Ok(())
    }

    fn stop_on_failure(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            self.end(event_loop);
        }
    }

    /// In a page the loop and its window outlive the run, since winit panics if either ends inside some of its
    /// callbacks, and does not say which one is running.
    fn end(&mut self, event_loop: &ActiveEventLoop) {
        if !cfg!(target_family = "wasm") {
            return event_loop.exit();
        }
        // A canvas that fills the screen would hide the outcome.
        if let Some(window) = self.window.as_ref().filter(|window| window.fullscreen().is_some()) {
            window.set_fullscreen(None);
        }
        self.prepared = None;
        self.hand_over_outcome();
    }

    fn hand_over_outcome(&mut self) {
        let outcome = self.finish();
        if let Some(on_exit) = self.on_exit.take() {
            on_exit(outcome);
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = self.open(event_loop);
        self.stop_on_failure(event_loop, opened);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.live.as_mut().map_or(Ok(()), |live| live.handle(&event));
        self.stop_on_failure(event_loop, handled);
        // While a window is dragged, Windows runs a loop of its own, which sends events but is never about to wait.
        if cfg!(windows) && !event_loop.exiting() {
            self.about_to_wait(event_loop);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        #[cfg(all(unix, not(target_vendor = "apple")))]
        if super::system::lost_server::is_lost() {
            return event_loop.exit();
        }
        let started = self.go_live();
        self.stop_on_failure(event_loop, started);
        let Some(live) = &mut self.live else {
            let is_connecting = self.prepared.is_some();
            let flow = if is_connecting { ControlFlow::wait_duration(LONGEST_SLEEP) } else { ControlFlow::Wait };
            return event_loop.set_control_flow(flow);
        };
        let now = stamps::now();
        if live.is_over(now) || interrupt::requested() {
            return self.end(event_loop);
        }
        let sleep = live.between_frames(now).map_or(LONGEST_SLEEP, |wait| wait.min(LONGEST_SLEEP));
        // In a browser, only `Wait` keeps redraws inside the animation frame's callback.
        event_loop.set_control_flow(if cfg!(target_family = "wasm") {
            ControlFlow::Wait
        } else {
            ControlFlow::wait_duration(sleep)
        });
    }

    /// The event loop does not return after Quit in the macOS menu.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        if cfg!(target_os = "macos") && !event_loop.exiting() {
            self.hand_over_outcome();
        } else if !cfg!(target_family = "wasm") {
            self.window = None;
            self.failure = self.finish().err();
        }
    }
}
