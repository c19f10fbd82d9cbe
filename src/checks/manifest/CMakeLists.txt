benchaudit_stage(manifest)
