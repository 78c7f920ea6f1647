//! A request of any type on its way to the session, with what is to be done with its reply.

use std::task::Poll;

use lifescope_core::progress::Progress;
use lifescope_core::session::{Effect, Error, Request, Session};

pub trait Job: Send {
    fn effect(&self) -> Effect;

    fn progress(&self) -> &Progress;

    /// Does a part of the request, and says whether it has its reply.
    fn serve(&mut self, session: &mut Session) -> Result<bool, Error>;

    /// Hands over the reply, or this error in its place. Returns what the user is to be told, if anything.
    fn finish(self: Box<Self>, error: Option<Error>) -> Option<String>;
}

struct TypedJob<R: Request, F> {
    request: R,
    progress: Progress,
    reply: Option<R::Reply>,
    on_reply: F,
}

pub fn job<R, F>(request: R, progress: Progress, on_reply: F) -> Box<dyn Job>
where
    R: Request<Reply: Send> + Send + 'static,
    F: FnOnce(Result<R::Reply, Error>) -> Option<String> + Send + 'static,
{
    Box::new(TypedJob { request, progress, reply: None, on_reply })
}

impl<R, F> Job for TypedJob<R, F>
where
    R: Request<Reply: Send> + Send,
    F: FnOnce(Result<R::Reply, Error>) -> Option<String> + Send,
{
    fn effect(&self) -> Effect {
        R::EFFECT
    }

    fn progress(&self) -> &Progress {
        &self.progress
    }

    fn serve(&mut self, session: &mut Session) -> Result<bool, Error> {
        if self.reply.is_none()
            && let Poll::Ready(reply) = session.serve(&mut self.request, &self.progress)?
        {
            self.reply = Some(reply);
        }
        Ok(self.reply.is_some())
    }

    fn finish(self: Box<Self>, error: Option<Error>) -> Option<String> {
        (self.on_reply)(error.map_or(self.reply.ok_or(Error::NoUniverse), Err))
    }
}
