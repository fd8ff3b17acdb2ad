# Renders the models on a shared volume in 16 shards. An index that runs again skips what it has done.
# For a video, a sheet, cameras or COCO, run one more pod afterwards, with --join in place of --shard.
apiVersion: batch/v1
kind: Job
metadata:
  name: limn
spec:
  completionMode: Indexed
  completions: 16
  parallelism: 16
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # Status 2 means that some models were bad. The others are done, and trying again would not help.
      - action: FailIndex
        onExitCodes: {operator: In, values: [2]}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: limn
          image: limn
          workingDir: /data
          env:
            - name: SHARD
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}
          args: [models, --size, 512x512, --output, "thumbs/{name}.png", --shard, "$(SHARD)/16", --resume,
                 --timeout, "120", --memory-limit, 2G, --report, "reports/$(SHARD).json"]
          resources:
            limits: {cpu: "4", memory: 8Gi}
          securityContext: {readOnlyRootFilesystem: true, runAsNonRoot: true, runAsUser: 65534}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: limn-data}
