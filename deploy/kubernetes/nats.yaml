apiVersion: apps/v1
kind: StatefulSet
metadata: { name: nats }
spec:
  serviceName: nats
  replicas: 3
  # No node is ready without a majority, so none can wait for another.
  podManagementPolicy: Parallel
  selector: { matchLabels: { app: nats } }
  template:
    metadata: { labels: { app: nats } }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          # Otherwise a node that takes no such pod would count as an empty one, and keep the third pod waiting.
          nodeTaintsPolicy: Honor
          labelSelector: { matchLabels: { app: nats } }
      containers:
        - name: nats
          image: nats:2.15
          args: [--config, /etc/nats/cluster.conf]
          env:
            - name: NODE
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: PASSWORD
              valueFrom: { secretKeyRef: { name: skillwright, key: server-password } }
            - name: SECRET
              value: '"$(PASSWORD)"'
            - name: ROUTES
              value: >-
                ["nats://route:$(PASSWORD)@nats-0.nats:6222",
                "nats://route:$(PASSWORD)@nats-1.nats:6222",
                "nats://route:$(PASSWORD)@nats-2.nats:6222"]
            - name: MAX_STORE
              value: 120GB # 40 on each node
          ports:
            - { name: client, containerPort: 4222 }
            - { name: route, containerPort: 6222 }
            - { name: monitor, containerPort: 8222 }
          # Ready means that it has caught up with every stream, so that an update stops one node at a time.
          readinessProbe: { httpGet: { path: /healthz, port: monitor }, timeoutSeconds: 5 }
          resources:
            requests: { cpu: "1", memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/nats }
            - { name: store, mountPath: /data }
      volumes: [{ name: config, configMap: { name: nats } }]
  volumeClaimTemplates:
    - metadata: { name: store }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 50Gi } }
---
apiVersion: v1
kind: Service
metadata: { name: nats }
spec:
  clusterIP: None
  # The nodes must find each other before they are ready.
  publishNotReadyAddresses: true
  selector: { app: nats }
  ports:
    - { name: client, port: 4222 }
    - { name: route, port: 6222 }
    - { name: monitor, port: 8222 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: nats }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app: nats } }
