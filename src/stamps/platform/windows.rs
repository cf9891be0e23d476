//! Windows: the swap chain's frame statistics, else DWM's timing. The wall clock is the performance counter.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::time::Duration;

use raw_window_handle::RawWindowHandle;
use windows::Win32::Foundation::HWND;
use windows::Win32::Graphics::Dwm::{DWM_TIMING_INFO, DwmGetCompositionTimingInfo};
use windows::Win32::Graphics::Dxgi::{DXGI_FRAME_STATISTICS, IDXGISwapChain};
use windows::Win32::Graphics::Gdi::{
    DEVMODEW, DISPLAY_DEVICEW, ENUM_CURRENT_SETTINGS, EnumDisplayDevicesW, EnumDisplaySettingsW, GetMonitorInfoW,
    HMONITOR, MONITOR_DEFAULTTONEAREST, MONITORINFOEXW, MonitorFromWindow,
};
use windows::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};
use windows::core::{Interface, PCWSTR};

use crate::stamps::feed::{Feed, PresentFeed, Result, Status, Window, share};
use crate::stamps::logic::windows::{Composition, Rates, Statistics, Timing, from_ticks};
use crate::{Stamp, Timestamp};

/// Reading a monitor's mode is a call into the driver, so a rate that is in doubt is read again only this often.
const MODE_READ_INTERVAL: Duration = Duration::from_secs(1);

pub fn now() -> Timestamp {
    let mut ticks = 0;
    // SAFETY: the pointer is to a live `i64`. The call cannot fail since Windows XP.
    let _ = unsafe { QueryPerformanceCounter(&mut ticks) };
    Timestamp::default() + span(ticks.cast_unsigned())
}

fn span(ticks: u64) -> Duration {
    static FREQUENCY: LazyLock<u64> = LazyLock::new(|| {
        let mut frequency = 0;
        // SAFETY: the pointer is to a live `i64`. The call cannot fail since Windows XP, and is fixed at boot.
        let _ = unsafe { QueryPerformanceFrequency(&mut frequency) };
        frequency.cast_unsigned()
    });
    from_ticks(ticks, *FREQUENCY)
}

pub(in crate::stamps) fn open(window: &dyn Window) -> Result<Box<dyn Feed>> {
    let RawWindowHandle::Win32(handle) = window.window_handle()?.as_raw() else {
        return Err("the window is not a Win32 window".into());
    };
    Ok(share(Windows { window: HWND(handle.hwnd.get() as _), ..Windows::default() }))
}

#[derive(Default)]
struct Windows {
    window: HWND,
    monitor: HMONITOR,
    mode_read_at: Timestamp,
    /// The frame that is being presented.
    frame: Option<u64>,
    timing: Timing,
}

impl Windows {
    /// The swap chain is not kept for `collect`: while it has a reference, its window can get no new one.
    fn read_swap_chain(&mut self, swap_chain: &IDXGISwapChain) {
        // SAFETY: we hold a reference to the swap chain.
        if let (Some(frame), Ok(present)) = (self.frame.take(), unsafe { swap_chain.GetLastPresentCount() }) {
            self.timing.name_present(present, frame);
        }
        let mut statistics = DXGI_FRAME_STATISTICS::default();
        // SAFETY: we hold a reference to the swap chain, and the pointer is to a live structure.
        let result = unsafe { swap_chain.GetFrameStatistics(&mut statistics) };
        self.timing.read_dxgi(result.ok().map(|()| Statistics {
            present: statistics.PresentCount,
            present_refresh: statistics.PresentRefreshCount,
            sync_refresh: statistics.SyncRefreshCount,
            sync_time: Timestamp::default() + span(statistics.SyncQPCTime.cast_unsigned()),
        }));
    }

    fn follow_monitor(&mut self, now: Timestamp) {
        // SAFETY: `Stamps` keeps the window alive, and the call takes no pointer.
        let monitor = unsafe { MonitorFromWindow(self.window, MONITOR_DEFAULTTONEAREST) };
        let is_due = self.timing.rate_is_in_doubt() && now.since(self.mode_read_at) > MODE_READ_INTERVAL;
        if monitor != self.monitor || is_due {
            self.monitor = monitor;
            self.mode_read_at = now;
            self.timing.set_rates(Rates { own: monitor_hz(monitor).unwrap_or(0), all: every_monitors_hz() });
        }
    }
}

// SAFETY: the two handles only name a window and a monitor, which any thread may ask about.
unsafe impl Send for Windows {}

impl PresentFeed for Windows {
    fn before_present(&mut self, frame: u64) {
        self.frame = Some(frame);
        self.timing.count_present();
    }

    #[cfg(feature = "stamps-wgpu")]
    fn read_surface(&mut self, surface: &wgpu::Surface<'_>) {
        // SAFETY: the surface is only read, and nothing of it is destroyed or outlives this call.
        let surface = unsafe { surface.as_hal::<wgpu::hal::api::Dx12>() };
        if let Some(swap_chain) = surface.and_then(|surface| surface.swap_chain()) {
            self.read_swap_chain(&swap_chain);
        }
    }

    unsafe fn read_dxgi(&mut self, swap_chain: NonNull<c_void>) {
        let pointer = swap_chain.as_ptr();
        // SAFETY: the caller keeps the swap chain alive, and it is only borrowed.
        if let Some(swap_chain) = unsafe { IDXGISwapChain::from_raw_borrowed(&pointer) } {
            self.read_swap_chain(swap_chain);
        }
    }
}

impl Feed for Windows {
    fn source(&self) -> Status {
        self.timing.source()
    }

    fn collect(&mut self, stamps: &mut Vec<Stamp>) -> Result<()> {
        let now = now();
        self.follow_monitor(now);
        self.timing.collect(now, composition, stamps);
        Ok(())
    }
}

fn composition() -> Option<Composition> {
    let mut info = DWM_TIMING_INFO { cbSize: size_of::<DWM_TIMING_INFO>() as u32, ..Default::default() };
    // SAFETY: the pointer is to a live structure that states its size. Since Windows 8.1 the window must be null.
    unsafe { DwmGetCompositionTimingInfo(HWND::default(), &mut info) }.ok()?;
    Some(Composition { refresh: Timestamp::default() + span(info.qpcVBlank), period: span(info.qpcRefreshPeriod) })
}

fn monitor_hz(monitor: HMONITOR) -> Option<u32> {
    let mut info = MONITORINFOEXW::default();
    info.monitorInfo.cbSize = size_of::<MONITORINFOEXW>() as u32;
    // SAFETY: the pointer is to the whole extended structure, whose size it states.
    unsafe { GetMonitorInfoW(monitor, (&raw mut info).cast()) }.ok().ok()?;
    device_hz(&info.szDevice)
}

/// A device that is not part of the desktop has no current mode.
fn every_monitors_hz() -> Vec<u32> {
    let device = |index| {
        let mut device = DISPLAY_DEVICEW { cb: size_of::<DISPLAY_DEVICEW>() as u32, ..Default::default() };
        // SAFETY: the pointer is to a live structure that states its size. A null name asks for the adapters' outputs.
        unsafe { EnumDisplayDevicesW(PCWSTR::null(), index, &mut device, 0) }.as_bool().then_some(device)
    };
    (0..).map_while(device).filter_map(|device| device_hz(&device.DeviceName)).collect()
}

fn device_hz(name: &[u16; 32]) -> Option<u32> {
    let mut mode = DEVMODEW { dmSize: size_of::<DEVMODEW>() as u16, ..Default::default() };
    // SAFETY: the system ended the name with a zero, and `mode` states its size and has no room for driver data.
    unsafe { EnumDisplaySettingsW(PCWSTR(name.as_ptr()), ENUM_CURRENT_SETTINGS, &mut mode) }.ok().ok()?;
    Some(mode.dmDisplayFrequency)
}
