benchaudit_stage(replay)
