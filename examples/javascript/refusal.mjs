/** A deliberate "no". Any other error is a crash, which no ruling accepts in its place. */
export class Refusal extends Error {}
