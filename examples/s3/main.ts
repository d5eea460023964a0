import { App, TerraformStack } from 'cdktf';
import { declareLake } from './stack';

const app = new App();
declareLake(new TerraformStack(app, 'dev'));
app.synth();
