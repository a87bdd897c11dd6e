//! The guard: the proxy itself against a real API server, and how the operator puts it into models.

mod proxy;
mod wiring;
