benchaudit_stage(stats)
