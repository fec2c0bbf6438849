# Both return points of the Poincare ball, and the size of the curvature.

hydra_closed_form <- function(distances, dim, curvature) {
  control <- list(return.stress = FALSE)
  fit <- hydra::hydra(distances, dim, curvature, equi.adj = 0, control = control)
  list(ball = fit$r * fit$directional, curvature = curvature)
}

hydra_plus <- function(distances, dim, curvature, seed) {
  set.seed(seed, kind = "Mersenne-Twister")
  # hydra's search for a curvature always tries 1, which overflows on long distances.
  unit <- if (is.null(curvature)) max(distances) / 8 else 1
  fit <- hydra::hydraPlus(
    distances / unit, dim, curvature,
    equi.adj = if (dim == 2) 0.5 else 0, curvature.freeze = !is.null(curvature)
  )
  if (fit$convergence.code != 0) {
    warning("hydraPlus stopped before it converged, so the hyperbolic stress may be too high.")
  }
  list(ball = fit$r * fit$directional, curvature = fit$curvature / unit^2)
}
