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
use super::pacing::frame_period;
use crate::gpu::{AdapterChoice, Gpu};

/// In points. Below this the controls would cover the universe.
pub const SMALLEST: [u32; 2] = [560, 400];

/// For a title bar, borders, and a task bar or a dock and a menu bar. winit cannot tell what they take.
const MARGINS: [u32; 2] = [32, 120];

fn fitting(wanted: [u32; 2], screen: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| wanted[axis].min(screen[axis].saturating_sub(MARGINS[axis])).max(SMALLEST[axis]))
}

pub fn create_window(event_loop: &ActiveEventLoop, wanted: [u32; 2]) -> Result<Arc<Window>, WindowError> {
    let screen = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen = screen.map(|screen| screen.size().to_logical::<u32>(screen.scale_factor()).into());
    let size = fitting(wanted, screen.filter(|size: &[u32; 2]| !size.contains(&0)).unwrap_or([4096; 2]));
    let attributes = Window::default_attributes()
        .with_title("lifescope")
        .with_window_icon(icon())
        .with_inner_size(LogicalSize::<u32>::from(size))
        .with_min_inner_size(LogicalSize::<u32>::from(SMALLEST));
    // This is X11's class and Wayland's app id, which tie the window to its .desktop file.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "lifescope", "lifescope");
    #[cfg(windows)]
    let attributes = winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon());
    Ok(Arc::new(event_loop.create_window(attributes)?))
}

fn icon() -> Option<Icon> {
    let image = image::load_from_memory(include_bytes!("../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = image.dimensions();
    Icon::from_rgba(image.into_raw(), width, height).ok()
}

pub struct Shell {
    pub window: Arc<Window>,
    pub egui: egui_winit::State,
    /// In pixels, as last reported. Asking X11 instead would panic once the window is gone.
    pub size: [u32; 2],
    /// None between losing a device and opening the next.
    graphics: Option<Graphics>,
    opened: Instant,
}

impl Shell {
    /// Opens a device that can draw to `window`.
    pub fn open(
        event_loop: &ActiveEventLoop,
        choice: &AdapterChoice,
        window: Arc<Window>,
    ) -> Result<(Self, Arc<Gpu>), WindowError> {
        let instance = Gpu::instance(choice, Some(Box::new(event_loop.owned_display_handle())))?;
        let surface = instance.create_surface(window.clone()).map_err(WindowError::NoDriver)?;
        let gpu = Gpu::open(instance, choice, Some(&surface))?;
        Ok((Self::with_surface(gpu.clone(), window, surface)?, gpu))
    }

    pub fn on_device(gpu: Arc<Gpu>, window: Arc<Window>) -> Result<Self, WindowError> {
        let surface = gpu.instance.create_surface(window.clone()).map_err(WindowError::NoDriver)?;
        Self::with_surface(gpu, window, surface)
    }

    fn with_surface(gpu: Arc<Gpu>, window: Arc<Window>, surface: wgpu::Surface<'static>) -> Result<Self, WindowError> {
        let graphics = Graphics::new(gpu, window.clone(), surface)?;
        let (scale, limit) = (window.scale_factor() as f32, graphics.texture_limit() as usize);
        let mut egui =
            egui_winit::State::new(egui::Context::default(), ViewportId::ROOT, &window, Some(scale), None, Some(limit));
        egui.set_clipboard_shortcuts(false);
        egui.egui_input_mut().focused = window.has_focus();
        let shell =
            Self { size: window.inner_size().into(), window, egui, graphics: Some(graphics), opened: Instant::now() };
        shell.note_monitor();
        Ok(shell)
    }

    pub fn gpu(&self) -> Option<&Arc<Gpu>> {
        self.graphics.as_ref().map(|graphics| &graphics.gpu)
    }

    pub fn note_monitor(&self) {
        self.gpu().iter().for_each(|gpu| gpu.set_frame_period(frame_period(&self.window, gpu.is_software())));
    }

    /// Lets go of the surface, since a window can have only one, and hands over the device.
    pub fn release_graphics(&mut self) -> Option<Arc<Gpu>> {
        self.graphics.take().map(|graphics| graphics.gpu.clone())
    }

    /// The size to draw at, unless the window is minimised or empty.
    pub fn visible_size(&self) -> Option<[u32; 2]> {
        let limit = self.graphics.as_ref().map_or(u32::MAX, Graphics::texture_limit);
        drawable(self.size, limit).filter(|_| self.window.is_minimized() != Some(true))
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
        let drawn =
            self.graphics.as_mut().map(|graphics| graphics.draw(&primitives, &mut output.textures_delta, &screen));
        (drawn.unwrap_or(Drawn::Skipped), again)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_window_leaves_room_for_the_desktop_s_bars() {
        let sizes = [[1280, 800], [1920, 1080], [320, 240]].map(|screen| fitting([1280, 800], screen));
        assert_eq!(sizes, [[1248, 680], [1280, 800], SMALLEST]);
    }
}
