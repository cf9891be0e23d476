//! The answer to each Wayland request.

use std::fs::File;
use std::sync::Arc;

use wayland_protocols::wp::linux_dmabuf::zv1::server::{
    zwp_linux_buffer_params_v1::{self as dmabuf_params, ZwpLinuxBufferParamsV1},
    zwp_linux_dmabuf_v1::{self as dmabuf, ZwpLinuxDmabufV1},
};
use wayland_protocols::wp::presentation_time::server::{
    wp_presentation::{self, WpPresentation},
    wp_presentation_feedback::WpPresentationFeedback,
};
use wayland_protocols::xdg::decoration::zv1::server::{
    zxdg_decoration_manager_v1::{self as decoration, ZxdgDecorationManagerV1},
    zxdg_toplevel_decoration_v1::{Mode, ZxdgToplevelDecorationV1},
};
use wayland_protocols::xdg::shell::server::{
    xdg_popup::XdgPopup,
    xdg_positioner::XdgPositioner,
    xdg_surface::{self, XdgSurface},
    xdg_toplevel::XdgToplevel,
    xdg_wm_base::{self, XdgWmBase},
};
use wayland_server::protocol::{
    wl_buffer::WlBuffer,
    wl_callback::WlCallback,
    wl_compositor::{self, WlCompositor},
    wl_keyboard::WlKeyboard,
    wl_output::{self, WlOutput},
    wl_pointer::WlPointer,
    wl_region::WlRegion,
    wl_seat::{self, WlSeat},
    wl_shm::{self, WlShm},
    wl_shm_pool::{self, WlShmPool},
    wl_surface::{self, WlSurface},
    wl_touch::WlTouch,
};
use wayland_server::{Client, DataInit, Dispatch, DisplayHandle, GlobalDispatch, New, Resource};

use super::{Buffer, Compositor, Keyboard, Window};
use crate::clock::CLOCK;
use crate::refusal::Refusal;

pub fn offer_globals(display: &DisplayHandle, feedback: bool) {
    display.create_global::<Compositor, WlCompositor, _>(4, ());
    display.create_global::<Compositor, WlShm, _>(1, ());
    display.create_global::<Compositor, WlOutput, _>(2, ());
    display.create_global::<Compositor, WlSeat, _>(5, ());
    display.create_global::<Compositor, XdgWmBase, _>(2, ());
    display.create_global::<Compositor, ZxdgDecorationManagerV1, _>(1, ());
    // It lists no format, so a program that can draw in software does. One that cannot gives itself away.
    display.create_global::<Compositor, ZwpLinuxDmabufV1, _>(3, ());
    if feedback {
        display.create_global::<Compositor, WpPresentation, _>(1, ());
    }
}

/// Implements `GlobalDispatch`: the body greets the newly bound object.
macro_rules! global {
    ($interface:ty, |$state:pat_param, $bound:pat_param| $body:expr) => {
        impl GlobalDispatch<$interface, ()> for Compositor {
            fn bind(
                $state: &mut Self,
                _: &DisplayHandle,
                _: &Client,
                new: New<$interface>,
                _: &(),
                init: &mut DataInit<'_, Self>,
            ) {
                let $bound = init.init(new, ());
                $body
            }
        }
    };
}

/// Implements `Dispatch`: requests that match no arm are ignored. Each that makes an object needs an arm.
macro_rules! requests {
    ($interface:ty, $data:ty) => {
        requests!($interface, $data, |_, _, _, _| {});
    };
    (
        $interface:ty, $data:ty,
        |$state:pat_param, $object:pat_param, $own:pat_param, $init:pat_param|
        { $($request:pat $(if $guard:expr)? => $body:expr),* $(,)? }
    ) => {
        impl Dispatch<$interface, $data> for Compositor {
            fn request(
                $state: &mut Self,
                _: &Client,
                $object: &$interface,
                request: <$interface as Resource>::Request,
                $own: &$data,
                _: &DisplayHandle,
                $init: &mut DataInit<'_, Self>,
            ) {
                match request {
                    $($request $(if $guard)? => { $body; })*
                    _ => {}
                }
            }
        }
    };
}

global!(WlCompositor, |_, _| ());
global!(XdgWmBase, |_, _| ());
global!(ZxdgDecorationManagerV1, |_, _| ());
global!(ZwpLinuxDmabufV1, |state, _| state.knows_of_gpu_buffers = true);
global!(WlSeat, |_, seat| seat.capabilities(wl_seat::Capability::Keyboard));
global!(WpPresentation, |_, presentation| presentation.clock_id(CLOCK.as_raw() as u32));
global!(WlShm, |_, shm| {
    shm.format(wl_shm::Format::Argb8888);
    shm.format(wl_shm::Format::Xrgb8888);
});
global!(WlOutput, |state, output| {
    let (subpixel, transform) = (wl_output::Subpixel::None, wl_output::Transform::Normal);
    output.geometry(0, 0, 300, 200, subpixel, "framestamp".into(), "camera".into(), transform);
    state.outputs.push(output);
    state.claim_rate(state.claimed_hz);
});

requests!(WlBuffer, Buffer);
requests!(WlBuffer, ());
requests!(WlCallback, ());
requests!(WlKeyboard, ());
requests!(WlOutput, ());
requests!(WlPointer, ());
requests!(WlRegion, ());
requests!(WlTouch, ());
requests!(WpPresentationFeedback, ());
requests!(XdgPopup, ());
requests!(XdgPositioner, ());
requests!(XdgToplevel, ());
requests!(ZxdgToplevelDecorationV1, ());

requests!(WlCompositor, (), |_, _, _, init| {
    wl_compositor::Request::CreateSurface { id } => init.init(id, ()),
    wl_compositor::Request::CreateRegion { id } => init.init(id, ()),
});
requests!(WlSeat, (), |state, _, _, init| {
    wl_seat::Request::GetPointer { id } => init.init(id, ()),
    wl_seat::Request::GetTouch { id } => init.init(id, ()),
    wl_seat::Request::GetKeyboard { id } => match Keyboard::new(init.init(id, ())) {
        Ok(keyboard) => state.keyboards.push(keyboard),
        Err(error) => state.fault = Some(anyhow::Error::new(error).context("cannot write a temporary keymap")),
    },
});
requests!(WlSurface, (), |state, surface, _, init| {
    wl_surface::Request::Frame { callback } => state.pending.callbacks.push(init.init(callback, ())),
    wl_surface::Request::Attach { buffer, .. } if state.is_window(surface) => state.pending.buffer = buffer,
    wl_surface::Request::Commit if state.is_window(surface) => state.commit(),
});
requests!(WlShm, (), |_, _, _, init| {
    wl_shm::Request::CreatePool { id, fd, .. } => init.init(id, Arc::new(File::from(fd))),
});
requests!(WlShmPool, Arc<File>, |_, _, pool, init| {
    wl_shm_pool::Request::CreateBuffer { id, offset, width, height, stride, .. } => {
        init.init(id, Buffer { pool: pool.clone(), offset, width, height, stride })
    },
});
requests!(ZwpLinuxDmabufV1, (), |_, _, _, init| {
    dmabuf::Request::CreateParams { params_id } => init.init(params_id, ()),
});
requests!(ZwpLinuxBufferParamsV1, (), |state, _, _, init| {
    dmabuf_params::Request::Create { .. } => state.fault = Some(Refusal::GpuBuffers.into()),
    dmabuf_params::Request::CreateImmed { buffer_id, .. } => {
        init.init(buffer_id, ());
        state.fault = Some(Refusal::GpuBuffers.into());
    },
});
requests!(XdgWmBase, (), |_, _, _, init| {
    xdg_wm_base::Request::CreatePositioner { id } => init.init(id, ()),
    xdg_wm_base::Request::GetXdgSurface { id, surface } => init.init(id, surface),
});
requests!(XdgSurface, WlSurface, |state, xdg_surface, surface, init| {
    xdg_surface::Request::GetPopup { id, .. } => init.init(id, ()),
    xdg_surface::Request::GetToplevel { id } => {
        let (surface, xdg_surface) = (surface.clone(), xdg_surface.clone());
        state.window = Some(Window { surface, xdg_surface, toplevel: init.init(id, ()), configured: false });
    },
});
requests!(ZxdgDecorationManagerV1, (), |_, _, _, init| {
    decoration::Request::GetToplevelDecoration { id, .. } => init.init(id, ()).configure(Mode::ServerSide),
});
requests!(WpPresentation, (), |state, _, _, init| {
    wp_presentation::Request::Feedback { callback, .. } => state.pending.feedback.push(init.init(callback, ())),
});
