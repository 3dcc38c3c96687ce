//! The web console and the SVG timeline. It is handed answers, and never knows how they are computed.

mod access;
mod address;
mod constants;
mod files;
mod findings;
mod markup;
mod share;
mod timeline;

use axum::Router;

pub use access::Access;
pub use findings::Findings;
pub use share::{Sheet, is_sheet};
pub use timeline::{Chart, View};

/// The console's files and `api`, all behind `access`, so that a new route starts out protected.
pub fn router(api: Router, access: Access) -> Router {
    files::router().fallback_service(api).layer(axum::middleware::from_fn_with_state(access, access::check))
}
pub use address::session_page;
