/** In a step's container: the id of its `Run` resource, under which the cluster records that it has run. */
export const STEP_VARIABLE = 'SPARK_YARN_STEP';

/** What lets a job or an upload of a stack run once, however often its container is made. */
export interface RunOnce {
  /** All that is not in the spec itself, and makes the step run again when it changes. */
  readonly inputs: string[];
  /** The ids of the steps that it follows. It runs again when one of them has. */
  readonly follows: string[];
  /** The address of its `Run` resource, whose replacement runs it again. */
  readonly address: string;
}

export interface StepSpec {
  /** What a session submits has none, and runs each time. */
  readonly once?: RunOnce;
}

export interface UploadStep extends StepSpec {
  /** The step's role, if other uploads have the same target. */
  readonly sharer?: string;
}
