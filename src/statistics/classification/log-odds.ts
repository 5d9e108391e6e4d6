/** It gives a probability and its complement the same size, so that both tails keep their order and their ties. */
export function logOddsOf(probability: number): number {
  const rest = 1 - probability;
  return probability > 0.5 ? -Math.log(rest / probability) : Math.log(probability / rest);
}

export function probabilityOf(logOdds: number): number {
  const odds = Math.exp(-Math.abs(logOdds));
  return (logOdds < 0 ? odds : 1) / (1 + odds);
}

/** The probability as it was given, where that was a short decimal or a float32, and not one a rounding away. */
export function givenProbabilityOf(logOdds: number): number {
  const probability = probabilityOf(logOdds);
  const candidates = [Number(probability.toPrecision(12)), Math.fround(probability)];
  return candidates.find((candidate) => logOddsOf(candidate) === logOdds) ?? probability;
}
