namespace confc::rollout {}
