//! A window's surface, and the drawing of a frame onto it. Every fault of the surface is handled here.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use wgpu::{CurrentSurfaceTexture, PresentMode, Surface, SurfaceConfiguration, TextureFormat};
use winit::window::Window;

use super::error::WindowError;
use crate::gpu::{Gpu, Presenter};

/// What became of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawn {
    Shown,
    /// The surface was busy, hidden or being replaced: worth another try shortly.
    Skipped,
}

pub struct Graphics {
    pub gpu: Arc<Gpu>,
    window: Arc<Window>,
    /// None between losing a surface and getting the next.
    surface: Option<Surface<'static>>,
    /// The size that the surface is configured for.
    configured: Option<[u32; 2]>,
    format: TextureFormat,
    has_mailbox: bool,
    renderer: Renderer,
    /// What a hollow card's frames are recorded for, in place of the surface.
    stand_in: Option<wgpu::Texture>,
}

/// The part of a window that can be drawn: none of an empty one, and no more than a texture can hold.
pub fn drawable(window: [u32; 2], texture_limit: u32) -> Option<[u32; 2]> {
    (!window.contains(&0)).then(|| window.map(|side| side.min(texture_limit)))
}

impl Graphics {
    pub fn new(gpu: Arc<Gpu>, window: Arc<Window>, surface: Surface<'static>) -> Result<Self, WindowError> {
        // Themes and egui both give sRGB values, which must reach the screen unconverted.
        let wgpu::SurfaceCapabilities { formats, present_modes, .. } = surface.get_capabilities(&gpu.adapter);
        let has_mailbox = present_modes.contains(&PresentMode::Mailbox);
        let plain =
            formats.iter().find(|format| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm));
        let format = *plain.or(formats.first()).ok_or_else(|| WindowError::CannotPresent(gpu.name()))?;
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let mut renderer = Renderer::new(&gpu.device, format, options);
        renderer.callback_resources.insert(Presenter::new(&gpu, format));
        Ok(Self {
            gpu,
            window,
            surface: Some(surface),
            configured: None,
            format,
            has_mailbox,
            renderer,
            stand_in: None,
        })
    }

    pub fn texture_limit(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    fn release_surface(&mut self) {
        (self.surface, self.configured) = (None, None);
    }

    /// Drains `textures` whether or not the frame is shown.
    pub fn draw(
        &mut self,
        primitives: &[egui::ClippedPrimitive],
        textures: &mut egui::TexturesDelta,
        screen: &ScreenDescriptor,
    ) -> Drawn {
        for (id, changes) in textures.set.drain() {
            for change in changes {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, &change);
            }
        }
        // egui's renderer and the surface both panic if the device is lost in the middle of a frame.
        let drawn = match catch_unwind(AssertUnwindSafe(|| self.show(primitives, screen))) {
            Ok(drawn) => drawn,
            Err(_) if self.device_is_lost() => Drawn::Skipped,
            Err(panic) => resume_unwind(panic),
        };
        for id in textures.free.drain() {
            self.renderer.free_texture(&id);
        }
        drawn
    }

    /// Waits for the device, as one that was destroyed says so only when it is polled.
    fn device_is_lost(&self) -> bool {
        self.gpu.is_lost() || {
            _ = catch_unwind(AssertUnwindSafe(|| self.gpu.device.poll(wgpu::PollType::wait_indefinitely())));
            self.gpu.is_lost()
        }
    }

    fn show(&mut self, primitives: &[egui::ClippedPrimitive], screen: &ScreenDescriptor) -> Drawn {
        if self.gpu.is_hollow() {
            let target = self.stand_in(screen.size_in_pixels);
            let commands = self.record(&target, primitives, screen);
            self.gpu.submit(commands);
            return Drawn::Shown;
        }
        let Some(frame) = self.acquire(screen.size_in_pixels) else { return Drawn::Skipped };
        let (gpu, commands) = (self.gpu.clone(), self.record(&frame.texture, primitives, screen));
        self.window.pre_present_notify();
        if gpu.is_software() {
            // Presenting waits for the queue, so passes that slipped in after the frame would hold it up again.
            gpu.exclusively(|| {
                gpu.queue.submit(commands);
                gpu.queue.present(frame);
            });
        } else {
            gpu.submit(commands);
            gpu.queue.present(frame);
        }
        Drawn::Shown
    }

    /// A software driver presents a frame by copying its pixels, which is work that a card's host does not have.
    fn stand_in(&mut self, size: [u32; 2]) -> wgpu::Texture {
        self.stand_in.take_if(|texture| [texture.width(), texture.height()] != size);
        self.stand_in.get_or_insert_with(|| self.gpu.render_target(size, self.format)).clone()
    }

    fn acquire(&mut self, size: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        if self.surface.is_none() {
            self.surface = self.gpu.instance.create_surface(self.window.clone()).ok();
        }
        if self.configured != Some(size) && self.device_is_lost() {
            return None;
        }
        let surface = self.surface.as_ref()?;
        // A surface that cannot be configured says why in a validation error, which is no fault of the device.
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        if self.configured != Some(size) {
            self.gpu.exclusively(|| surface.configure(&self.gpu.device, &self.configuration(size)));
        }
        let refused = pollster::block_on(scope.pop()).is_some();
        self.configured = Some(size);
        match if refused { CurrentSurfaceTexture::Lost } else { surface.get_current_texture() } {
            // A window beyond the texture limit is always suboptimal, and any other is about to be resized.
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => return Some(frame),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.configured = None,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => self.release_surface(),
        }
        None
    }

    fn configuration(&self, [width, height]: [u32; 2]) -> SurfaceConfiguration {
        SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: wgpu::SurfaceColorSpace::default(),
            width,
            height,
            // Neither tears, but only Mailbox never waits.
            present_mode: if self.has_mailbox { PresentMode::Mailbox } else { PresentMode::Fifo },
            // With no image to spare, Mailbox would wait too, and on macOS a frame would miss its turn.
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        }
    }

    fn record(
        &mut self,
        target: &wgpu::Texture,
        primitives: &[egui::ClippedPrimitive],
        screen: &ScreenDescriptor,
    ) -> Vec<wgpu::CommandBuffer> {
        let Gpu { device, queue, .. } = &*self.gpu;
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, primitives, screen);
        let view = target.create_view(&wgpu::TextureViewDescriptor::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), primitives, screen);
        uploads.into_iter().chain([encoder.finish()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_window_is_not_drawn_and_a_huge_one_is_drawn_in_part() {
        assert_eq!(drawable([0, 600], 8192), None);
        assert_eq!(drawable([800, 0], 8192), None);
        assert_eq!(drawable([20_000, 600], 8192), Some([8192, 600]));
    }
}
