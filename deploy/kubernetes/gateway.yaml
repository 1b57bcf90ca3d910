apiVersion: apps/v1
kind: Deployment
metadata: { name: gateway, labels: { part: service } }
spec:
  replicas: 2
  selector: { matchLabels: { app: gateway } }
  template:
    metadata: { labels: { app: gateway } }
    spec:
      containers:
        - name: service
          args: [serve, gateway]
          env:
            - name: SKILLWRIGHT_TOKEN
              valueFrom: { secretKeyRef: { name: skillwright, key: token } }
            # Add the name of your ingress.
            - name: SKILLWRIGHT_ALLOW_HOSTS
              value: gateway,gateway.skillwright,gateway.skillwright.svc,gateway.skillwright.svc.cluster.local
          ports:
            - { name: http, containerPort: 7480 }
          # It refuses requests as soon as it is told to stop, and the Service takes a moment to send it no more.
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
---
apiVersion: v1
kind: Service
metadata: { name: gateway }
spec:
  selector: { app: gateway }
  ports: [{ name: http, port: 7480, targetPort: http }]
