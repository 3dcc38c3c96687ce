//! The main job: one nudge for each new turn that makes a live session worse, and none besides.

mod basics;
mod broken_config;
mod model;
mod no_new_turn;
mod not_lost;
mod rig;
