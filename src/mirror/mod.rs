pub mod optics;
