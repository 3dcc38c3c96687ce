//! What every later release keeps: commands, flags and JSON fields. A snapshot here may gain them, and never lose one.

mod help;
mod shapes;
