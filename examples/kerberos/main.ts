import { App, TerraformStack } from 'cdktf';
import { declareSecuredCluster } from './stack';

const app = new App();
declareSecuredCluster(new TerraformStack(app, 'dev'));
app.synth();
