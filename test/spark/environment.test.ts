import { execFileSync } from 'node:child_process';
import { SparkApplication, SparkCode, SparkDefaults, SparkJob, SubmitContext, YarnCluster } from '../../src';
import { contextOfShell } from '../../src/client/shell-environment';
import { localFile, synthesize } from '../cluster/synthesis';

const read = (text: string, context?: SubmitContext) => SparkApplication.fromCommand(text, context);
const SUBMIT = 'spark-submit --master yarn';
const PYTHON = './environment/bin/python';
const [COMMON, DRIVER] = ['spark.pyspark.python', 'spark.pyspark.driver.python'];

describe('a variable that Spark has a property for', () => {
  test.each([
    `PYSPARK_PYTHON=${PYTHON} `,
    `export PYSPARK_PYTHON=${PYTHON}\n`,
    `$ export "PYSPARK_PYTHON=${PYTHON}"\n$ `,
    `PYSPARK_PYTHON=${PYTHON}; export PYSPARK_PYTHON; `,
    `declare -x PYSPARK_PYTHON=${PYTHON}\n`,
    `set -ea\nPYSPARK_PYTHON=${PYTHON}\nset +a\nOTHER=1\n`,
    `nohup /usr/bin/env "PYSPARK_PYTHON=${PYTHON}" `,
    `V=PYSPARK_PYTHON=${PYTHON}; env -i $V `,
    `sudo -u etl PYSPARK_PYTHON=${PYTHON} `,
    `PYSPARK_PYTHON=${PYTHON} sudo -E -u etl `,
  ])('is in the arguments after %j', (prefix) => {
    const application = read(`${prefix}${SUBMIT} job.py`);
    expect(application.submitArguments.slice(4)).toEqual(['--conf', `${COMMON}=${PYTHON}`, 'job.py']);
    expect(application.warnings).toEqual([]);
  });

  test.each([
    'PYSPARK_PYTHON=a\n',
    'PYSPARK_PYTHON=a true\n',
    'export PYSPARK_PYTHON=a; unset PYSPARK_PYTHON; ',
    'export PYSPARK_PYTHON=a; export -n PYSPARK_PYTHON; ',
    'export PYSPARK_PYTHON=a; env -u PYSPARK_PYTHON ',
    'export PYSPARK_PYTHON=a; env -i ',
    'export PYSPARK_PYTHON=a; PYSPARK_PYTHON= ',
  ])('does not reach spark-submit after %j', (prefix) => {
    expect(read(`${prefix}${SUBMIT} job.py`)).toMatchObject({ warnings: [], submitArguments: { length: 5 } });
  });

  test('is dropped by sudo, with a warning', () => {
    const { properties, warnings } = read(`export PYSPARK_PYTHON=a\nsudo -u etl ${SUBMIT} job.py`);
    expect([properties, warnings]).toEqual([{}, [expect.stringContaining('sudo does not pass on PYSPARK_PYTHON')]]);
  });

  test.each([
    ['SPARK_YARN_APP_NAME=nightly', { properties: { 'spark.app.name': 'nightly' } }],
    ['SPARK_MEM=2g', { properties: { 'spark.driver.memory': '2048m' } }],
    ['SPARK_MEM=2g SPARK_DRIVER_MEMORY=3g', { properties: { 'spark.driver.memory': '3072m' } }],
    ['DEPLOY_MODE=cluster', { deployMode: 'cluster' }],
    ['MASTER=yarn-cluster', { deployMode: 'cluster' }],
    ['HADOOP_PROXY_USER=eve', { options: { proxyUser: 'eve' } }],
    ['PYSPARK_PYTHON=~/venv/bin/python', { properties: { [COMMON]: '/home/me/venv/bin/python' } }],
  ])('%s is honoured', (prefix, expected) => {
    expect(read(`${prefix} spark-submit job.py`, { variables: { HOME: '/home/me' } })).toMatchObject(expected);
  });

  const ofMaster = (name: string) => `--conf spark.yarn.appMasterEnv.${name}=stated`;
  test.each([
    ['PYSPARK_PYTHON=a PYSPARK_DRIVER_PYTHON=b', '', ['a', 'b']],
    ['PYSPARK_PYTHON=a PYSPARK_DRIVER_PYTHON=b', `--conf ${COMMON}=stated`, ['stated', undefined]],
    ['PYSPARK_PYTHON=a PYSPARK_DRIVER_PYTHON=b', `--conf ${DRIVER}=stated`, ['a', 'stated']],
    ['PYSPARK_PYTHON=a', ofMaster('PYSPARK_PYTHON'), ['a', undefined]],
    ['PYSPARK_PYTHON=a DEPLOY_MODE=cluster', ofMaster('PYSPARK_PYTHON'), [undefined, undefined]],
    ['PYSPARK_PYTHON=a DEPLOY_MODE=cluster', ofMaster('PYSPARK_DRIVER_PYTHON'), ['a', 'stated']],
  ])('%s with "%s" ranks as in Spark', (prefix, flags, expected) => {
    const { properties } = read(`${prefix} ${SUBMIT} ${flags} job.py`);
    expect([properties[COMMON], properties[DRIVER]]).toEqual(expected);
  });

  test('yields to the defaults, with a warning', () => {
    const defaults = SparkDefaults.fromText(`${COMMON} /opt/python`);
    const { properties, warnings } = read(`PYSPARK_PYTHON=a ${SUBMIT} job.py`, { defaults });
    expect([properties, warnings]).toEqual([{}, [`PYSPARK_PYTHON has no effect, since ${COMMON} is /opt/python.`]]);
  });

  test.each([
    ['MASTER=local', 'Use the master "yarn". The environment has MASTER=local.'],
    ['DEPLOY_MODE=staging', 'got "staging". The environment has DEPLOY_MODE=staging.'],
    ['SPARK_REMOTE=sc://server', 'With SPARK_REMOTE, spark-submit starts no application on YARN.'],
    ['PYSPARK_PYTHON=$(which python)', 'No value is known for PYSPARK_PYTHON.'],
  ])('%s is refused by name', (prefix, message) => {
    expect(() => read(`${prefix} spark-submit job.py`)).toThrow(message);
  });

  test("that names production's interpreter is named at synthesis, with a fix that works", () => {
    const { options } = read(`PYSPARK_PYTHON=/opt/conda/bin/python ${SUBMIT} ${localFile('job.py')}`);
    const { warnings } = synthesize(
      (stack) => new SparkJob(stack, 'Job', { cluster: new YarnCluster(stack, 'Cluster'), ...options }),
    );
    expect(warnings).toEqual([expect.stringMatching(/PYSPARK_PYTHON.* 'spark.pyspark.python': "python3"/)]);
  });

  test('is refused in submitEnvironment, where a forecast would miss it', () => {
    const options = { code: SparkCode.fromJar('a.jar'), submitEnvironment: { SPARK_EXECUTOR_MEMORY: '8g' } };
    expect(() => new SparkApplication(options)).toThrow('Set spark.executor.memory instead.');
  });
});

describe('any other variable of a command', () => {
  const job = localFile('job.py');
  const text = `export SPARK_CONF_DIR=/etc/s3 Q=default DAY=$(date)\nPYTHONPATH=lib.zip STAGE='a b' ${SUBMIT} --queue $Q ${job}`;

  test("stays in production's command, with a warning that the arguments lack it", () => {
    const { submitCommand, warnings } = read(text);
    const script = submitCommand.replace('spark-submit', `sh -c 'echo "$SPARK_CONF_DIR|$PYTHONPATH|$STAGE|$Q"'`);
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe('/etc/s3|lib.zip|a b|\n');
    expect(warnings).toEqual([
      'No value is known for DAY, so it is left out.',
      expect.stringContaining('Spark reads /etc/s3/spark-defaults.conf'),
      expect.stringContaining('No argument can stand for SPARK_CONF_DIR, PYTHONPATH, STAGE.'),
    ]);
  });

  test("reaches a local run, unless it describes production's machine", () => {
    const { spec, warnings } = synthesize(
      (stack) => new SparkJob(stack, 'Job', { cluster: new YarnCluster(stack, 'Cluster'), ...read(text).options }),
    );
    expect(spec('job').environment).toEqual({ PYTHONPATH: 'lib.zip', STAGE: 'a b' });
    expect(warnings).toEqual([expect.stringContaining('the job does not get SPARK_CONF_DIR')]);
  });
});

describe('the shell around a command', () => {
  test('gives what Spark reads, says so, and gives nothing else', () => {
    const variables = {
      ...{ PYSPARK_PYTHON: PYTHON, PYTHONPATH: 'lib.zip', SPARK_SUBMIT_OPTS: '-Dhttp.proxyPassword=hunter2' },
      ...{ SPARK_REMOTE: 'sc://server', JAVA_HOME: '/jdk', AWS_SECRET_ACCESS_KEY: 'hunter2', OTHER: 'hunter2' },
    };
    const application = SparkApplication.fromArguments(['--master', 'yarn', 'job.py'], { variables });
    expect(application.properties).toEqual({ [COMMON]: PYTHON });
    expect(application.options.submitEnvironment).toEqual({ PYTHONPATH: 'lib.zip' });
    expect(application.warnings.map((warning) => /[A-Z_]{10,}/.exec(warning)![0])).toEqual([
      'PYSPARK_PYTHON',
      'SPARK_REMOTE',
      'SPARK_SUBMIT_OPTS',
      'PYTHONPATH',
    ]);
    expect(JSON.stringify(application)).not.toContain('hunter2');
  });

  test("on the host is judged by the cluster's interpreters and defaults", async () => {
    const exec = async ([program, ...args]: string[]) => {
      const stdout = program === 'cat' ? 'spark.executor.cores 3' : execFileSync(program, args, { encoding: 'utf8' });
      return { status: 0, stdout, stderr: '' };
    };
    const shell = { PYSPARK_PYTHON: 'sh', PYSPARK_DRIVER_PYTHON: '/absent/python', SPARK_EXECUTOR_CORES: '2' };
    const context = await contextOfShell({ ...shell, SPARK_HOME: '/spark' }, async () => ({ exec }));
    expect(SparkApplication.fromArguments(['job.py'], context).properties).toEqual({ [COMMON]: 'sh' });
    expect(context.warnings).toEqual([
      expect.stringContaining('does not get SPARK_HOME'),
      expect.stringContaining('PYSPARK_DRIVER_PYTHON is /absent/python'),
    ]);
  });
});
