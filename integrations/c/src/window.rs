//! Where stamps come from: a window's native handles, or the game itself.

use std::ffi::{c_ulong, c_void};
use std::ptr::NonNull;

use framestamp_rust::raw_window_handle::{
    AppKitDisplayHandle, AppKitWindowHandle, DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle,
    RawDisplayHandle, RawWindowHandle, WaylandDisplayHandle, WaylandWindowHandle, Win32WindowHandle, WindowHandle,
    WindowsDisplayHandle, XlibDisplayHandle, XlibWindowHandle,
};
use framestamp_rust::stamps::Stamps;
use framestamp_rust::{Stamp, Timestamp};

use crate::arguments::non_null;
use crate::error::{FRAMESTAMP_ERROR_ARGUMENT, Result, fail, framestamp_status};
use crate::game::{Game, call, framestamp_loop, tell};

/// Takes stamps, the system's reports of when frames were shown, from a `wl_display` and a `wl_surface`.
///
/// Attach a window before its first swap. Where its system has no stamps this still succeeds,
/// the loop estimates, and framestamp_describe says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_attach_wayland(
    r#loop: *mut framestamp_loop,
    display: *mut c_void,
    surface: *mut c_void,
) -> framestamp_status {
    call("attach_wayland", r#loop, |game| {
        let display = WaylandDisplayHandle::new(non_null("display", display)?);
        let surface = WaylandWindowHandle::new(non_null("surface", surface)?);
        attach(game, NativeWindow(display.into(), surface.into()))
    })
}

/// The same for an X11 `Window` on the server that $DISPLAY names.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_attach_x11(r#loop: *mut framestamp_loop, window: c_ulong) -> framestamp_status {
    call("attach_x11", r#loop, |game| {
        if window == 0 {
            return fail(FRAMESTAMP_ERROR_ARGUMENT, "window is 0");
        }
        attach(game, NativeWindow(XlibDisplayHandle::new(None, 0).into(), XlibWindowHandle::new(window).into()))
    })
}

/// The same for an `HWND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_attach_win32(r#loop: *mut framestamp_loop, hwnd: *mut c_void) -> framestamp_status {
    call("attach_win32", r#loop, |game| {
        let window = Win32WindowHandle::new(non_null("hwnd", hwnd)?.expose_provenance().cast_signed());
        attach(game, NativeWindow(WindowsDisplayHandle::new().into(), window.into()))
    })
}

/// The same for an `NSWindow` or an `NSView`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_attach_cocoa(
    r#loop: *mut framestamp_loop,
    window_or_view: *mut c_void,
) -> framestamp_status {
    call("attach_cocoa", r#loop, |game| {
        // SAFETY: the caller's object is alive.
        let view = unsafe { content_view(non_null("window_or_view", window_or_view)?) }?;
        attach(game, NativeWindow(AppKitDisplayHandle::new().into(), AppKitWindowHandle::new(view).into()))
    })
}

/// Lets go of the window, if any. The window and its display must outlive this call, or else framestamp_destroy.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_detach(r#loop: *mut framestamp_loop) -> framestamp_status {
    tell("detach", r#loop, |game| drop(game.replace_stamps(None)))
}

/// Lets go of a window whose display is already closed, without touching either. It leaks a few kilobytes.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_abandon_window(r#loop: *mut framestamp_loop) -> framestamp_status {
    tell("abandon_window", r#loop, |game| std::mem::forget(game.replace_stamps(None)))
}

/// Reads the stamps of an `IDXGISwapChain`, which are better than the window's. Call it after each swap.
/// It does nothing but on Windows, with a window attached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_read_dxgi(
    r#loop: *mut framestamp_loop,
    swap_chain: *mut c_void,
) -> framestamp_status {
    call("read_dxgi", r#loop, |game| {
        let swap_chain = non_null("swap_chain", swap_chain)?;
        if let Some(stamps) = game.inner.stamps() {
            // SAFETY: the caller's swap chain is alive.
            unsafe { stamps.presenter().read_dxgi(swap_chain) };
        }
        Ok(())
    })
}

/// Takes a stamp of your own: the frame with this id was first seen at `at_ns`.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_observe_shown(
    r#loop: *mut framestamp_loop,
    frame_id: u64,
    at_ns: u64,
) -> framestamp_status {
    let stamp = Stamp::Shown { frame: frame_id, at: Timestamp::from_nanos(at_ns) };
    tell("observe_shown", r#loop, |game| game.observe(stamp))
}

/// Takes a stamp of your own: the display refreshed at `at_ns`.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_observe_refresh(r#loop: *mut framestamp_loop, at_ns: u64) -> framestamp_status {
    tell("observe_refresh", r#loop, |game| game.observe(Stamp::Refresh { at: Timestamp::from_nanos(at_ns) }))
}

fn attach(game: &mut Game, window: NativeWindow) -> Result {
    if game.virtual_time.is_some() {
        return fail(FRAMESTAMP_ERROR_ARGUMENT, "a loop on virtual time cannot have a window");
    }
    game.inner.replace_stamps(Some(Stamps::new(window)));
    Ok(())
}

struct NativeWindow(RawDisplayHandle, RawWindowHandle);

impl HasDisplayHandle for NativeWindow {
    fn display_handle(&self) -> std::result::Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: the C program keeps its display alive while it is attached.
        Ok(unsafe { DisplayHandle::borrow_raw(self.0) })
    }
}

impl HasWindowHandle for NativeWindow {
    fn window_handle(&self) -> std::result::Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the C program keeps its window alive while it is attached.
        Ok(unsafe { WindowHandle::borrow_raw(self.1) })
    }
}

/// SDL and GLFW give out the window, and stamps come from its view.
#[cfg(target_os = "macos")]
unsafe fn content_view(window_or_view: NonNull<c_void>) -> Result<NonNull<c_void>> {
    use objc2::runtime::{AnyObject, NSObject, NSObjectProtocol};

    // SAFETY: the caller's object is alive, and both classes descend from `NSObject`.
    let object = unsafe { window_or_view.cast::<NSObject>().as_ref() };
    if !object.isKindOfClass(objc2::class!(NSWindow)) {
        return Ok(window_or_view);
    }
    // SAFETY: `contentView` takes nothing, and returns a view that the window keeps, or nil.
    let view: *mut AnyObject = unsafe { objc2::msg_send![object, contentView] };
    non_null("the window's view", view.cast())
}

#[cfg(not(target_os = "macos"))]
unsafe fn content_view(window_or_view: NonNull<c_void>) -> Result<NonNull<c_void>> {
    Ok(window_or_view)
}
