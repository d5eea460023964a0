#!/bin/sh
spark-submit --master yarn --deploy-mode cluster --name rollup --queue etl \
  --num-executors 40 --executor-memory 8g --executor-cores 4 rollup.py

spark-submit --master yarn --deploy-mode cluster --name churn-report --queue adhoc \
  --num-executors 20 --executor-memory 12g --executor-cores 4 churn.py

spark-submit --master yarn --deploy-mode cluster --name export \
  --num-executors 4 --executor-memory 8g export.py
