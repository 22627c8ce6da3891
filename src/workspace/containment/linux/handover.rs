//! Has another thread do a task, and waits for it.
//!
//! Each side sleeps on a pipe, since Linux wakes a pipe's reader on the core that the writer is about to
//! leave. From a plain channel it is often woken on a busy core, while this one idles.

use std::any::Any;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};

type Task = Box<dyn FnOnce() -> Outcome + Send>;
type Outcome = Box<dyn Any + Send>;

#[derive(Debug)]
pub struct Asker {
    tasks: Sender<Task>,
    outcomes: Receiver<Outcome>,
    bell: Bell,
}

pub struct Doer {
    tasks: Receiver<Task>,
    outcomes: Sender<Outcome>,
    bell: Bell,
}

#[derive(Debug)]
struct Bell {
    own: PipeReader,
    others: PipeWriter,
}

pub fn pair() -> io::Result<(Asker, Doer)> {
    let ((to_do, tasks), (done, outcomes)) = (mpsc::channel(), mpsc::channel());
    let ((askers, to_asker), (doers, to_doer)) = (io::pipe()?, io::pipe()?);
    Ok((
        Asker { tasks: to_do, outcomes, bell: Bell { own: askers, others: to_doer } },
        Doer { tasks, outcomes: done, bell: Bell { own: doers, others: to_asker } },
    ))
}

impl Asker {
    pub fn ask<T: Send + 'static>(
        &mut self,
        task: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<T> {
        self.tasks.send(Box::new(|| Box::new(task()))).map_err(|_| io::ErrorKind::BrokenPipe)?;
        self.bell.ring()?;
        self.bell.wait()?;
        let outcome = self.outcomes.recv().map_err(io::Error::other)?;
        Ok(*outcome.downcast().expect("one task is asked for at a time"))
    }
}

impl Doer {
    /// Returns when the asker is gone.
    pub fn serve(mut self) {
        while self.bell.wait().is_ok()
            && let Ok(task) = self.tasks.recv()
            && self.outcomes.send(task()).is_ok()
            && self.bell.ring().is_ok()
        {}
    }
}

impl Bell {
    fn ring(&mut self) -> io::Result<()> {
        self.others.write_all(&[0])
    }

    fn wait(&mut self) -> io::Result<()> {
        self.own.read_exact(&mut [0])
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn tasks_are_done_on_the_other_thread_until_one_side_is_gone() {
        let (mut asker, doer) = pair().unwrap();
        let other = thread::spawn(|| doer.serve());
        assert_eq!(asker.ask(|| thread::current().id()).unwrap(), other.thread().id());
        assert_eq!(asker.ask(|| "of another type").unwrap(), "of another type");
        drop(asker);
        other.join().unwrap();

        let (mut asker, doer) = pair().unwrap();
        thread::spawn(|| doer.serve());
        assert!(asker.ask::<()>(|| panic!("the doer dies")).is_err());
        assert!(asker.ask(|| ()).is_err());
    }
}
