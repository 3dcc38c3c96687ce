//! What runs inside an agent: the answers to its hooks, its status line, `run`, `recall` and Pi's pass.
//! It knows nothing of the command line that calls it.

mod caller;
pub mod carry_hook;
pub mod guard_hook;
mod jev;
mod leaving;
pub mod nudge_hook;
mod output_guard;
pub mod pi_pass;
mod recall;
pub mod run;
pub mod state_hook;
pub mod status_line;

pub use output_guard::OutputGuard;
pub use recall::Wanted;
