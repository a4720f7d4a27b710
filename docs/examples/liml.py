import numpy as np
from scipy import linalg, special

import harness


@harness.method(effects="total")
def liml(data):
    """Limited-information maximum likelihood, for one exposure and one outcome."""
    ((source, _),) = data.instruments.items()
    (target,) = set(data.phenotype_names) - {source}
    traits = data.select([source, target]).phenotypes
    traits, z = traits - traits.mean(axis=0), data.genotypes - data.genotypes.mean(axis=0)
    left = traits - z @ np.linalg.solve(z.T @ z, z.T @ traits)
    total, unexplained = traits.T @ traits, left.T @ left
    moments = total - linalg.eigvalsh(total, unexplained)[0] * unexplained
    effect = moments[0, 1] / moments[0, 0]
    se = np.sqrt(np.var(traits @ [-effect, 1], ddof=2) / moments[0, 0])
    p = 2 * special.ndtr(-abs(effect / se))
    estimate = {"effect": effect, "se": se, "p": p, "called": p < 0.05}
    return {"source": source, "target": target, **estimate}
