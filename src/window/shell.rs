//! One window with its graphics and egui's state: all that is made afresh when the device or the window is lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use egui_wgpu::ScreenDescriptor;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window};

use super::error::WindowError;
use super::graphics::{Drawn, Graphics, drawable};
use crate::gpu::{AdapterChoice, Gpu};

/// In points. Below this the controls would cover the universe.
pub const SMALLEST: [u32; 2] = [560, 400];

pub fn create_window(event_loop: &ActiveEventLoop, wanted: [u32; 2]) -> Result<Arc<Window>, WindowError> {
    // A remembered size may come from a larger screen.
    let screens = event_loop.available_monitors().map(|screen| screen.size().to_logical::<u32>(screen.scale_factor()));
    let largest = screens.map(<[u32; 2]>::from).filter(|size| !size.contains(&0)).max().unwrap_or([4096; 2]);
    let size = [0, 1].map(|axis| wanted[axis].min(largest[axis]).max(SMALLEST[axis]));
    let attributes = Window::default_attributes()
        .with_title("lifescope")
        .with_window_icon(icon())
        .with_inner_size(LogicalSize::<u32>::from(size))
        .with_min_inner_size(LogicalSize::<u32>::from(SMALLEST));
    // This is X11's class and Wayland's app id, which tie the window to its .desktop file.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "lifescope", "lifescope");
    Ok(Arc::new(event_loop.create_window(attributes)?))
}

fn icon() -> Option<Icon> {
    let image = image::load_from_memory(include_bytes!("../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = image.dimensions();
    Icon::from_rgba(image.into_raw(), width, height).ok()
}

pub struct Shell {
    pub gpu: Arc<Gpu>,
    pub window: Arc<Window>,
    pub egui: egui_winit::State,
    /// In pixels, as last reported. Asking X11 instead would panic once the window is gone.
    pub size: [u32; 2],
    graphics: Graphics,
    opened: Instant,
}

impl Shell {
    /// Opens a device that can draw to `window`.
    pub fn open(instance: wgpu::Instance, choice: &AdapterChoice, window: Arc<Window>) -> Result<Self, WindowError> {
        let surface = instance.create_surface(window.clone()).map_err(WindowError::NoDriver)?;
        Self::with_surface(Gpu::open(instance, choice, Some(&surface))?, window, surface)
    }

    pub fn on_device(gpu: Arc<Gpu>, window: Arc<Window>) -> Result<Self, WindowError> {
        let surface = gpu.instance.create_surface(window.clone()).map_err(WindowError::NoDriver)?;
        Self::with_surface(gpu, window, surface)
    }

    fn with_surface(gpu: Arc<Gpu>, window: Arc<Window>, surface: wgpu::Surface<'static>) -> Result<Self, WindowError> {
        let graphics = Graphics::new(gpu.clone(), window.clone(), surface)?;
        let (scale, limit) = (window.scale_factor() as f32, graphics.texture_limit() as usize);
        let mut egui =
            egui_winit::State::new(egui::Context::default(), ViewportId::ROOT, &window, Some(scale), None, Some(limit));
        egui.set_clipboard_shortcuts(false);
        egui.egui_input_mut().focused = window.has_focus();
        Ok(Self { gpu, size: window.inner_size().into(), window, egui, graphics, opened: Instant::now() })
    }

    /// Lets go of the surface, since a window can have only one.
    pub fn release_surface(&mut self) {
        self.graphics.release_surface();
    }

    /// The size to draw at, unless the window is minimised or empty.
    pub fn visible_size(&self) -> Option<[u32; 2]> {
        drawable(self.size, self.graphics.texture_limit()).filter(|_| self.window.is_minimized() != Some(true))
    }

    pub fn take_input(&mut self, size: [u32; 2]) -> egui::RawInput {
        let scale = egui_winit::pixels_per_point(self.egui.egui_ctx(), &self.window);
        let points = egui::Vec2::from(size.map(|side| side as f32)) / scale;
        let mut input = self.egui.egui_input_mut().take();
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        input.time = Some(self.opened.elapsed().as_secs_f64());
        input
    }

    /// Returns what became of the frame, and how soon egui wants the next.
    pub fn present(&mut self, mut output: egui::FullOutput, size: [u32; 2]) -> (Drawn, Duration) {
        let again = output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.egui.handle_platform_output(&self.window, output.platform_output);
        let primitives = self.egui.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let screen = ScreenDescriptor { size_in_pixels: size, pixels_per_point: output.pixels_per_point };
        (self.graphics.draw(&primitives, &mut output.textures_delta, &screen), again)
    }
}
