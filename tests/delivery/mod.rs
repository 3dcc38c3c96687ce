//! A brief reaches the session that it is for, through what `setup` wrote, and a nudge promises no more than that.

mod advice;
mod claude;
mod client;
mod faults;
mod others;
mod setup;

const SHOP: &str = "/home/dev/shop";
const LEAN: u64 = 25_000;
const HEAVY: u64 = 140_000;
