type Runner<Piece, Result> = (piece: Piece) => Promise<Result>;

/** Gives each piece, in the order asked for, to the first of some runners that is free. */
export class Lanes<Piece, Result> {
  private readonly waiting: ((run: Runner<Piece, Result>) => void)[] = [];

  constructor(private readonly free: Runner<Piece, Result>[]) {}

  async run(piece: Piece): Promise<Result> {
    const run =
      this.free.pop() ??
      (await new Promise<Runner<Piece, Result>>((resolve) => this.waiting.push(resolve)));
    try {
      return await run(piece);
    } finally {
      const next = this.waiting.shift();
      if (next) next(run);
      else this.free.push(run);
    }
  }

  /** The pieces that have not begun never will. */
  stop(): void {
    this.waiting.length = 0;
  }
}
