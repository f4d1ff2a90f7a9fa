//! Pixels drawn by real GL.
